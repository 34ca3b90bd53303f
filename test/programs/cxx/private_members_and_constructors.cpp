// Kernels in constructors, destructors and private or virtual members copy only the members that
// they use.
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <weft/weft.hpp>

class Base {
public:
  virtual ~Base() = default;
  virtual void advance() = 0;

protected:
  int bias_ = 5;
};

class Field final : public Base {
public:
  Field(int n, int gain) : cells_(n), gain_(gain) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      cells_[i] = i % 31 + gain + this->gain_;
  }
  ~Field() override {
    long long check = 0;
    [[weft::parallel, weft::sum(check)]]
    for (weft::Index i = 0; i < cells_.size(); ++i)
      check += cells_[i] * (i + 1);
    std::printf("%s %lld\n", label_.c_str(), check);
  }
  void advance() override {
    relax();
    ++gain_;
    bias_ *= 2;
  }
  void absorb(const Field &other) {
    [[weft::parallel, weft::sum(absorbed_)]]
    for (weft::Index i = 0; i < cells_.size(); ++i) {
      cells_[i] += other.shaped(int(i)) - shaped(1);
      absorbed_ += other.gain_;
    }
  }
  long long absorbed() const { return absorbed_; }

private:
  enum class Parity { even, odd };
  static constexpr int modulus = 10007;
  static Parity parity(int v) { return v % 2 ? Parity::odd : Parity::even; }
  int shaped(int v) const { return parity(v) == Parity::odd ? v * gain_ : v + bias_; }
  void relax() const {
    [[weft::parallel]]
    for (weft::Index i = 0; i < cells_.size(); ++i)
      cells_[i] = shaped(cells_[i]) % modulus;
  }
  std::string label_ = "checksum_at_destruction";
  std::mutex notCopyable_;
  weft::Array<int> cells_;
  int gain_;
  long long absorbed_ = 1;
};

int main() {
  Field first(900, 3);
  auto second = std::make_unique<Field>(900, 8);
  Base &base = *second;
  for (int step = 0; step < 3; ++step)
    base.advance();
  first.advance();
  first.absorb(*second);
  std::printf("absorbed %lld\n", first.absorbed());
}
