// Reads a real, square, sparse matrix in the Matrix Market coordinate format.
#ifndef WEFT_EXAMPLES_MATRIX_MARKET_HPP
#define WEFT_EXAMPLES_MATRIX_MARKET_HPP

#include <weft/weft.hpp>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

/// Compressed rows: the entries of row r are those from start[r] up to start[r + 1].
struct SparseMatrix {
  int rows = 0;
  weft::Array<int> start, column;
  weft::Array<double> value;
};

inline SparseMatrix read_matrix_market(const std::string &path) {
  std::ifstream file(path);
  const auto require = [&](bool condition, const char *complaint) {
    if (!condition)
      throw std::runtime_error(path + ": " + complaint);
  };

  std::string line, banner, object, format, field, symmetry;
  require(bool(std::getline(file, line)), "cannot be read");
  std::istringstream(line) >> banner >> object >> format >> field >> symmetry;
  require(banner == "%%MatrixMarket" && format == "coordinate", "not a sparse Matrix Market file");
  require(field == "real" || field == "integer", "the entries are not real");
  require(symmetry == "symmetric" || symmetry == "general", "the matrix is not symmetric");
  while (std::getline(file, line) && (line.empty() || line[0] == '%')) {
  }

  int rows = 0, columns = 0, listed = 0;
  std::istringstream(line) >> rows >> columns >> listed;
  require(rows > 0 && rows == columns, "the matrix is not square");

  std::vector<std::vector<std::pair<int, double>>> entries(rows);
  for (int k = 0; k < listed; ++k) {
    int i = 0, j = 0;
    double value = 0;
    require(bool(file >> i >> j >> value), "an entry is missing or malformed");
    require(1 <= i && i <= rows && 1 <= j && j <= rows, "an entry lies outside the matrix");
    entries[i - 1].emplace_back(j - 1, value);
    if (symmetry == "symmetric" && i != j)
      entries[j - 1].emplace_back(i - 1, value);
  }

  std::vector<int> start{0}, column;
  std::vector<double> values;
  for (const auto &row : entries) {
    for (const auto &[j, value] : row) {
      column.push_back(j);
      values.push_back(value);
    }
    start.push_back(int(column.size()));
  }
  return {rows, weft::Array<int>(start), weft::Array<int>(column), weft::Array<double>(values)};
}

#endif
