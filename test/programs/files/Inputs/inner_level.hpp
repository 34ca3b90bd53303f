// Needs no other edit.
#ifndef INNER_LEVEL_HPP
#define INNER_LEVEL_HPP

constexpr int inner_level = __INCLUDE_LEVEL__;

#endif
