#ifndef FACTOR_HPP
#define FACTOR_HPP
constexpr int factor = 2;
#endif
