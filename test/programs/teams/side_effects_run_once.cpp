// Stores, increments, atomics and calls in team code happen once per team, and their results reach
// every thread.
#include <cstdio>
#include <span>
#include <weft/weft.hpp>

int takeTicket(weft::Array<int> tickets, int t) { return tickets[t]++; }

long long checksum(std::span<const int> values) {
  long long check = 0, k = 0;
  for (int v : values)
    check += v * ++k;
  return check;
}

int main() {
  const int teams = 53, width = 150;
  weft::Array<int> tickets(teams), cell(teams), launches(1);
  weft::Array<int, 2> out(teams, width);
  [[weft::teams(48)]]
  for (int t = 0; t < teams; ++t) {
    const int old = cell[t];
    cell[t] = old + t + 1;
    cell[t] *= 2;
    [[weft::atomic]]++ launches[0];
    const int first = takeTicket(tickets, t);
    int local = 5;
    int *alias = &local;
    *alias += tickets[t]++ + t;
    [[weft::threads]]
    for (int c = 0; c < width; ++c)
      out(t, c) = old + cell[t] + first * 1000 + local * c;
    cell[t] = -1;
    if (t % 2 == 0 && takeTicket(tickets, t) == 2) {
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        out(t, c) += 7 + cell[t];
    }
    [[weft::threads]]
    for (int c = 0; c < width; ++c) {
      out(t, c) += 1;
      [[weft::lanes]]
      for (int k = 0; k < 5; ++k)
        if (k == c % 5)
          out(t, c) *= 3;
      out(t, c) += 2;
    }
    cell[t] += out(t, width - 1) + out(t, 0);
  }
  std::printf("launches %d\ntickets %lld\n", launches[0], checksum(tickets.host_read()));
  std::printf("cells %lld\nout %lld\n", checksum(cell.host_read()), checksum(out.host_read()));
}
