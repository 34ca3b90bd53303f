#pragma once

long total_weight(int count);
