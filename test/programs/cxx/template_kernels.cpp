// One kernel in a template yields a separate, correct kernel per instantiation, with packs and if
// constexpr.
#include <cstdio>
#include <type_traits>
#include <utility>
#include <weft/weft.hpp>

template <class T, int Step> struct Rule {
  using Wide = std::conditional_t<std::is_integral_v<T>, long long, double>;
  static constexpr int offset = Step * 10;
  template <int K> static T scaled(T v) { return v * K; }
};

template <class T, int Step> auto weigh(weft::Array<T> a) {
  typename Rule<T, Step>::Wide total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < a.size(); i += Step) {
    if constexpr (std::is_integral_v<T>)
      a[i] = T(i % 13) << 1;
    else
      a[i] = T(i) / 4;
    total += (Rule<T, Step>::template scaled<3>(a[i]) + Rule<T, Step>::offset) * (i + 1);
  }
  return total;
}

template <class... Arrays> void addAll(weft::Array<double> out, const Arrays &...in) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < out.size(); ++i)
    out[i] += (double(sizeof...(in)) + ... + in[i]);
}

long long countAbove(const auto &a, auto limit) {
  long long count = 0;
  [[weft::parallel, weft::sum(count)]]
  for (weft::Index i = 0; i < a.size(); ++i)
    count += a[i] > limit ? i : 0;
  return count;
}

template <class T> void neverInstantiated(T a) {
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i)
    a.noSuchMember(i);
}

int main() {
  const int n = 700;
  weft::Array<int> whole(n);
  weft::Array<double> real(n), out(n);
  std::printf("int_1 %lld\n", weigh<int, 1>(whole));
  std::printf("int_3 %lld\n", weigh<int, 3>(whole));
  std::printf("double_2 %.10g\n", weigh<double, 2>(real));
  addAll(out);
  addAll(out, whole);
  addAll(out, whole, real, real);
  double check = 0;
  for (int i = 0; i < n; ++i)
    check += out[i] * (i + 1);
  std::printf("packs %.10g\nabbreviated %lld %lld\n", check, countAbove(whole, 10),
              countAbove(out, 99.25));
}
