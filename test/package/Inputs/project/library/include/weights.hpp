#pragma once

[[weft::callable]] int weight(int i);
