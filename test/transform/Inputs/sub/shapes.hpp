#pragma once
#include "factor.hpp"

inline int area(int side) { return factor * side * side + __LINE__; }
