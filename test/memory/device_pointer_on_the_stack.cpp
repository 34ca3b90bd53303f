// A stored pointer is of the kind that the kernel was given, so it cannot be given both.
// A raw pointer to a table on the stack also shows the launch the words beside the table.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdio>
#include <span>
#include <vector>

template <class Table> void pick(std::vector<int *> &picked, Table choices, int choice) {
  [[weft::parallel]]
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = choices[choice] + i;
}

/// The words at its ends are no pointers, so the launch looks no further.
struct Frame {
  long before = -1;
  int *choices[2];
  long after = -1;
};

int main() {
  const weft::Array<int> cells(8192);
  std::vector<int *> picked(8192);
  int *const on_host = cells.host().data();

  const Frame only_device{.choices = {nullptr, cells.device()}};
  pick(picked, +only_device.choices, 1);
  // CHECK: device: 1
  std::printf("device: %d\n", int(picked[5] == cells.device() + 5));

  const Frame both{.choices = {on_host, cells.device()}};
  try {
    pick(picked, +both.choices, 0);
  } catch (const weft::Error &error) {
    // CHECK-NEXT: device_pointer_on_the_stack.cpp:11: the kernel stores pointers, and reaches the Array behind 'choices' through a device() pointer too
    std::puts(error.what());
  }

  picked.assign(8192, nullptr);
  pick(picked, std::span(both.choices, 1), 0);
  // CHECK-NEXT: host: 1
  std::printf("host: %d\n", int(picked[5] == on_host + 5));
}
