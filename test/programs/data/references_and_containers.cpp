// References, and Arrays inside standard containers, reach a kernel as they are at each launch.
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

struct Mesh {
  std::string name = "never followed";
  const char *unused = "nor is this";
  weft::Array<int> weights;
  int offset = 1;
};

class Solver {
public:
  Solver(const Mesh &mesh, int &visits) : mesh_(mesh), visits_(visits) {}

  void apply(weft::Array<int> out) {
    [[weft::parallel]]
    for (int i = 0; i < 64; ++i) {
      out[i] += weight(i) + table_[i * 31];
      [[weft::atomic]]++ visits_;
    }
    table_[31] += 100;
  }

private:
  int weight(int i) const { return mesh_.weights[i] + mesh_.offset; }

  const Mesh &mesh_;
  int &visits_;
  std::array<int, 2000> table_{};
};

long long checksum(std::span<const int> values) {
  long long check = 0, position = 0;
  for (int value : values)
    check += value * ++position;
  return check;
}

int main() {
  Mesh mesh;
  mesh.weights = weft::Array<int>(64);
  weft::Array<int> out(64);
  int visits = 0;
  Solver solver(mesh, visits);
  for (int round = 0; round < 3; ++round) {
    mesh.weights[round] = 10 * round + 5;
    mesh.offset += round;
    solver.apply(out);
  }
  std::printf("references %lld %d\n", checksum(out.host_read()), visits);

  std::vector<weft::Array<int>> levels{out, weft::Array<int>(64), weft::Array<int>(64)};
  std::pair<int, weft::Array<int>> scaled{3, mesh.weights};
  std::tuple<weft::Array<int>, int> shifted{weft::Array<int>(64), 7};
  [[weft::parallel]]
  for (int i = 0; i < 64; ++i) {
    for (std::size_t level = 1; level < levels.size(); ++level)
      levels[level][i] = levels[level - 1][i] + scaled.first * scaled.second[i];
    std::get<0>(shifted)[i] = levels[2][i] + std::get<1>(shifted);
  }
  std::printf("containers %lld %lld\n", checksum(levels[2].host_read()),
              checksum(std::get<0>(shifted).host_read()));

  std::vector<int> whole(40000, 1);
  std::span<int> same = whole;
  [[weft::parallel]]
  for (int i = 0; i < 40000; ++i) {
    whole[i] += i % 7;
    same[i] *= 2;
    whole[i] += 1;
  }
  std::vector<std::vector<int>> ragged{{1}, {}, {2, 3, 4}};
  [[weft::parallel]]
  for (int row = 0; row < 3; ++row)
    for (int &value : ragged[row])
      value *= row + 2;
  std::printf("aliased %lld ragged %lld\n", checksum(whole), checksum(ragged[2]));
}
