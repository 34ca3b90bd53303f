#pragma once

inline int scaled(int value) { return 2 * value; }
