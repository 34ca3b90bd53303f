#include <cstdio>
#include <total.hpp>

int main() { std::printf("plain: %ld\n", total_weight(1000)); }
