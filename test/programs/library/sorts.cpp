// Sorts agree with std::stable_sort for every kind of range, comparison and length.
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

/// It has no default constructor.
struct Record {
  Record(int rank, int id) : rank(rank), id(id) {}

  bool operator<(const Record &other) const { return rank < other.rank; }
  bool operator==(const Record &other) const = default;

  int rank, id;
};

/// A tile of these does not fit in a GPU's shared memory, nor one of them in a thread's registers.
struct Wide {
  bool operator<(const Wide &other) const { return rank < other.rank; }
  bool operator==(const Wide &other) const = default;

  int rank;
  std::array<int, 250> load;
};

std::vector<int> scrambled(int count) {
  weft::Random random(7, count);
  std::vector<int> numbers(count);
  for (int &number : numbers)
    number = random.uniform(-50, 50);
  return numbers;
}

template <class Range, class Less> auto expected(const Range &range, Less less) {
  std::vector<std::remove_cvref_t<decltype(range[0])>> copy(range.begin(), range.end());
  std::ranges::stable_sort(copy, less);
  return copy;
}

template <class Less> int wrong_lengths(Less less) {
  int wrong = 0;
  for (const int count : {0, 1, 2, 8, 9, 16, 17, 33, 100, 3840, 4097, 9001, 16000}) {
    std::vector<int> keys = scrambled(count);
    const weft::Array<int> positions(count);
    std::iota(positions.begin(), positions.end(), 0);
    const auto order = expected(positions, [&](int a, int b) { return keys[a] < keys[b]; });
    weft::sort_by_key(keys, positions, less);
    wrong += int(!std::ranges::is_sorted(keys) || !std::ranges::equal(positions, order));
  }
  return wrong;
}

/// Enough keys for a radix sort, of both signs and with both zeros.
template <class Key, class Less> bool sorts_numbers(double scale, Less less) {
  std::vector<Key> keys;
  for (const int number : scrambled(9001))
    keys.push_back(Key(keys.size() % 2 == 0 ? number * scale : number * -scale));
  const std::vector<Key> sorted = expected(keys, less);
  weft::sort(keys, less);
  return std::ranges::equal(std::as_bytes(std::span(keys)), std::as_bytes(std::span(sorted)));
}

bool by_last_digit(int a, int b) { return std::abs(a) % 10 < std::abs(b) % 10; }

} // namespace

int main() {
  std::printf("wrong lengths %d %d\n", wrong_lengths(std::less<>()),
              wrong_lengths([](int a, int b) { return a < b; }));
  std::printf("numbers %d %d %d\n", int(sorts_numbers<float>(1e30, std::greater<>())),
              int(sorts_numbers<long>(1e17, std::less<>())),
              int(sorts_numbers<signed char>(2, std::greater<>())));

  const std::vector<int> numbers = scrambled(300);
  std::vector<Record> records;
  records.reserve(numbers.size());
  for (const int number : numbers)
    records.emplace_back(number / 10, number);
  const auto sorted_records = expected(records, std::less<>());
  weft::sort(std::span(records));
  std::printf("records %d\n", int(records == sorted_records));

  std::vector<std::pair<int, int>> pairs(numbers.size());
  for (int i = 0; i < 300; ++i)
    pairs[i] = {numbers[i], -i};
  const auto sorted_pairs = expected(pairs, std::less<>());
  weft::sort(pairs);
  std::printf("pairs %d\n", int(pairs == sorted_pairs));

  std::vector<Wide> wide(numbers.size());
  for (int i = 0; i < 300; ++i) {
    wide[i].rank = numbers[i];
    wide[i].load.fill(i);
  }
  const auto sorted_wide = expected(wide, std::less<>());
  weft::sort(wide);
  std::printf("wide %d\n", int(wide == sorted_wide));

  const weft::Queue queue;
  const weft::Array<int, 2> table(300, 2);
  const auto column = table.slice(weft::all, 1);
  std::ranges::copy(numbers, column.begin());
  const std::vector<int> weights = scrambled(100);
  const auto by_weight = [&](int a, int b) { return weights[a + 50] > weights[b + 50]; };
  weft::sort(queue, column, by_weight);
  std::printf("column %d %d\n", int(std::ranges::equal(column, expected(numbers, by_weight))),
              table(299, 0));

  std::array<double, 6> zeros{0.0, 1.0, -0.0, -1.0, 0.0, -0.0};
  weft::sort(zeros);
  for (const double zero : zeros)
    std::printf("%d", int(std::signbit(zero)));
  std::puts("");

  std::vector<int> digits = numbers;
  weft::sort(digits, by_last_digit);
  std::vector<std::string> words{"warp", "loom", "weft", "heddle"};
  weft::sort(words, std::greater<>());
  std::printf("on the host %d %s\n", int(digits == expected(numbers, by_last_digit)),
              words[0].c_str());

  std::vector<std::vector<int>> blocks(40);
  std::vector<int *> addresses;
  for (std::vector<int> &block : blocks) {
    block.resize(1 + (addresses.size() % 7 * 3000));
    addresses.push_back(block.data());
  }
  weft::sort(addresses, std::less<>());
  words = {"warp", "loom", "weft"};
  weft::sort_by_key(words, words);
  std::printf("addresses %d, twice %s\n", int(std::ranges::is_sorted(addresses)), words[0].c_str());

  try {
    weft::sort_by_key(digits, zeros);
  } catch (const weft::Error &error) {
    std::printf("%s, %d\n", error.what(), int(digits == expected(numbers, by_last_digit)));
  }
}
