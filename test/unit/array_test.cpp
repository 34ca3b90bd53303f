// Array as host code sees it: shapes, slices, copies, fills and errors.
#include <weft/weft.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <thread>
#include <vector>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using weft::all;
using weft::Array;
using weft::Index;
using weft::Range;

static_assert(std::random_access_iterator<Array<int, 1, weft::Strided>::iterator>);
static_assert(std::is_convertible_v<Array<int, 2>, Array<const int, 2, weft::Strided>>);
static_assert(!std::is_convertible_v<Array<const int>, Array<int>>);
static_assert(!std::is_convertible_v<Array<int, 2>, Array<int, 2, weft::ColumnMajor>>);
static_assert(!std::is_convertible_v<Array<int, 1, weft::Strided>, Array<int>>);
static_assert(!std::is_convertible_v<int, Array<int>>);

template <class A> std::vector<int> values_of(const A &array) {
  return {array.begin(), array.end()};
}

Array<int> ramp(int size) {
  Array<int> array(weft::uninitialized, size);
  std::iota(array.begin(), array.end(), 0);
  return array;
}

template <class Layout> Array<int, 3, Layout> numbered(int x, int y, int z) {
  Array<int, 3, Layout> array(x, y, z);
  for (int i = 0; i < x * y * z; ++i)
    array(i / (y * z), i / z % y, i % z) = i;
  return array;
}

TEST(Array, LayoutsGiveTheirStrides) {
  const Array<int, 3> rows(2, 3, 4);
  const Array<int, 3, weft::ColumnMajor> columns(2, 3, 4);
  EXPECT_THAT((std::array{rows.stride(0), rows.stride(1), rows.stride(2)}), ElementsAre(12, 4, 1));
  EXPECT_THAT((std::array{columns.stride(0), columns.stride(1), columns.stride(2)}),
              ElementsAre(1, 2, 6));
  EXPECT_EQ(&rows(1, 2, 3) - &rows(0, 0, 0), 23);
  EXPECT_EQ(&columns(1, 0, 2) - &columns(0, 0, 0), 13);
  EXPECT_EQ(columns.size(), 24);
}

TEST(Array, ElementsAreValueInitialisedAndAligned) {
  struct alignas(512) Preset {
    int value = 7;
  };
  const Array<Preset, 2> presets(3, 5);
  EXPECT_EQ(presets(2, 4).value, 7);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(presets.device()) % 512, 0);
  for (int round = 0; round < 3; ++round) {
    const Array<char> bytes(300'001);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes.device()) % 64, 0);
    EXPECT_EQ(std::ranges::count(bytes.host_read(), 0), bytes.size());
    weft::fill(bytes, 1);
  }
}

TEST(Array, EmptyArraysWork) {
  const Array<int> none;
  const Array<int, 2> flat(0, 5);
  EXPECT_EQ(none.begin(), none.end());
  EXPECT_EQ(flat.clone().extent(1), 5);
  weft::fill(flat, 1);
  weft::copy(none, Array<int>(0));
  EXPECT_TRUE(flat.host().empty());
  EXPECT_EQ(none.device(), nullptr);
}

TEST(Array, CopiesShareAndClonesDoNot) {
  const int seed[] = {1, 2, 3};
  const Array original(seed);
  const Array<const int> view = original;
  const Array<int> clone = view.clone();
  original[1] = 9;
  EXPECT_THAT(values_of(view), ElementsAre(1, 9, 3));
  EXPECT_THAT(values_of(clone), ElementsAre(1, 2, 3));
}

TEST(Array, AMoveLeavesAnEmptyArray) {
  Array<long> from(std::vector{1, 2, 3});
  Array<const long> to;
  to = Array<long>(std::move(from));
  EXPECT_THAT(to.host(), ElementsAre(1, 2, 3));
  EXPECT_EQ(from.size(), 0); // NOLINT(bugprone-use-after-move): that is what is tested
}

TEST(Array, SlicesShareElementsAndOutliveTheirParent) {
  auto line = numbered<weft::ColumnMajor>(3, 4, 5).slice(all, Range{1, 4}, 2).slice(1, all);
  EXPECT_THAT(values_of(line), ElementsAre(27, 32, 37));
  std::sort(line.begin(), line.end(), std::greater());
  EXPECT_THAT(values_of(line.slice(Range{std::size_t{1}, 3})), ElementsAre(32, 27));
}

TEST(Array, BadShapesAreNamed) {
  const Array<int, 2> grid(4, 5);
  constexpr Index huge = Index{1} << 40;
  EXPECT_THAT([] { (Array<int, 2>(3, -1)); },
              ThrowsMessage<weft::Error>(HasSubstr("extent 1 is negative (-1)")));
  EXPECT_THAT([&] { (Array<int, 3>(0, huge, huge)); },
              ThrowsMessage<weft::Error>(HasSubstr("overflows")));
  EXPECT_THAT([&] { grid.slice(4, all); }, ThrowsMessage<weft::Error>(HasSubstr("dimension 0")));
  EXPECT_THAT(([&] { grid.slice(all, Range{3, 2}); }),
              ThrowsMessage<weft::Error>(HasSubstr("[3, 2)")));
  EXPECT_THAT([] { Array<int>::wrap(nullptr, 3); }, ThrowsMessage<weft::Error>(HasSubstr("null")));
}

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
TEST(Array, LackOfMemoryIsNamed) {
  EXPECT_THAT([] { Array<char>(Index{1} << 60); },
              ThrowsMessage<weft::Error>(HasSubstr("memory: cannot allocate")));
}
#endif

TEST(ArrayCopy, MismatchedShapesWriteNothing) {
  const Array<int, 2> to(2, 3);
  const Array<int, 2> from(3, 2);
  weft::fill(from, 1);
  EXPECT_THAT([&] { weft::copy(to, from); },
              ThrowsMessage<weft::Error>(HasSubstr("extent 0 is 2 in the destination and 3")));
  EXPECT_THAT(to.host_read(), testing::Each(0));
}

TEST(ArrayCopy, CrossesLayouts) {
  const auto rows = numbered<weft::RowMajor>(37, 41, 43);
  const Array<int, 3, weft::ColumnMajor> columns(37, 41, 43);
  weft::copy(columns, rows);
  EXPECT_TRUE(
      std::ranges::equal(columns.host_read(), numbered<weft::ColumnMajor>(37, 41, 43).host_read()));
}

TEST(ArrayCopy, OverlapCopiesTheOldValues) {
  const Array<int> array = ramp(6);
  weft::copy(array.slice(Range{1, 6}), array.slice(Range{0, 5}));
  EXPECT_THAT(values_of(array), ElementsAre(0, 0, 1, 2, 3, 4));
  const auto cube = numbered<weft::RowMajor>(1, 3, 3);
  weft::copy(cube.slice(0, all, 2), cube.slice(0, 0, all));
  EXPECT_THAT(cube.host_read(), ElementsAre(0, 1, 0, 3, 4, 1, 6, 7, 2));
}

template <std::size_t Size> void check_fills() {
  using Element = std::array<unsigned char, Size>;
  Element value;
  std::iota(value.begin(), value.end(), 1);
  const Array<Element, 3> array(5, 7, 9);
  array(0, 0, 0) = value;
  weft::fill(array.slice(Range{1, 4}, all, Range{2, 7}), value);
  weft::fill(array.slice(4, all, 8), value);
  for (int i = 0; i < array.size(); ++i) {
    const int x = i / 63;
    const int z = i % 9;
    const bool filled = i == 0 || (x >= 1 && x < 4 && z >= 2 && z < 7) || (x == 4 && z == 8);
    ASSERT_EQ(array.host_read()[i], filled ? value : Element{}) << Size << " bytes, element " << i;
  }
  const Array<Element> large(100'003);
  weft::fill(large, value);
  EXPECT_EQ(std::ranges::count(large.host_read(), value), large.size());
}

TEST(ArrayFill, TakesAnyElementSizeAndLeavesGapsAlone) {
  check_fills<1>();
  check_fills<2>();
  check_fills<3>();
  check_fills<8>();
  check_fills<16>();
  check_fills<40>();
}

TEST(ArrayFill, TakesAValueFromTheArrayItself) {
  const Array<int> array = ramp(5);
  weft::fill(array, array[3]);
  EXPECT_THAT(values_of(array), testing::Each(3));
}

TEST(Array, HostAccessIsThreadSafe) {
  constexpr int threads = 4;
  const Array<int> array(4096);
  for (int round = 0; round < 20; ++round) {
    weft::fill(array, round);
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      workers.emplace_back([=] {
        for (Index i = thread; i < array.size(); i += threads)
          array[i] += 1;
      });
    }
    workers.clear();
    ASSERT_EQ(std::ranges::count(array.clone().host_read(), round + 1), array.size());
  }
}

} // namespace
