#include "profile.hpp"

constexpr int steps[3] = {1, 10, 100};

int raise_point(const Profile &profile, int i) {
  return profile.heights[i] += profile.base + steps[i % 3];
}

int total_elsewhere(const Profile &profile) { return total_of(profile.heights); }
