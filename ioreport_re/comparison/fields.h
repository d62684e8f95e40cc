#pragma once

#include "ioreport_re/power/figures.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ioreport::comparison {

/// A figure that both programs give, such as "E-Cluster frequency".
struct Field {
  enum class Kind : std::uint8_t { power, frequency, residency };
  enum class Block : std::uint8_t { other, cluster, core };
  std::string name;
  Kind kind = Kind::power;
  Block block = Block::other;
};

/// One report of Apple's, or one interval of ours. Times are Unix seconds.
struct Window {
  struct Value {
    bool listed = false; ///< the block exists, whether or not this figure is known
    Figure figure{};     ///< in mW, MHz or percent
    /// How much of the window it stands for: a frequency holds only while its block runs.
    double weight = 1;
  };

  double end = 0;
  double seconds = 0;
  std::vector<Value> values{}; ///< by the field's number

  [[nodiscard]] double start() const { return end - seconds; }
  [[nodiscard]] Value operator[](std::size_t field) const { return field < values.size() ? values[field] : Value(); }
};

/// Numbers the fields of both sides alike, as they are first met.
class FieldTable {
public:
  /// Clusters are told by their first CPU, because their labels changed between versions of macOS.
  [[nodiscard]] Window window_of(const Figures& figures);

  [[nodiscard]] std::span<const Field> fields() const { return fields_; }

private:
  void add(Window& window, const Field& field, Window::Value value);
  void add_residency(Window& window, const std::string& name, Field::Block block, const Residency& residency,
                     std::uint64_t ticks);

  std::vector<Field> fields_;
  std::map<std::string, std::size_t, std::less<>> numbers_;
  std::map<unsigned, std::string> cluster_names_;
};

} // namespace ioreport::comparison
