#include "ioreport_re/power/frequency_tables.h"

#include "ioreport_re/power/names.h"
#include "support/byte_view.h"

#include <algorithm>
#include <format>

namespace ioreport {
namespace {

/// An entry is two 32-bit words, of which the second is a voltage.
std::vector<double> first_words(const Machine& machine, std::string_view name) {
  constexpr std::size_t entry_size = 8;
  const uncache::ByteView bytes(machine.property(power_manager_path(machine), name), "frequency table");
  std::vector<double> words;
  for (std::size_t offset = 0; bytes.holds(offset, entry_size); offset += entry_size)
    words.push_back(bytes.read<std::uint32_t>(offset));
  return words;
}

std::vector<double> until_zero(std::vector<double> table) {
  table.erase(std::ranges::find(table, 0.0), table.end());
  return table;
}

std::vector<double> period_table(const Machine& machine, std::string_view name) {
  std::vector<double> table = until_zero(first_words(machine, name));
  for (double& entry : table)
    entry = 65'536'000.0 / entry;
  return table;
}

} // namespace

std::string_view power_manager_path(const Machine& machine) {
  const std::optional<std::uint32_t> version = machine.property_number(names::power_manager, "pmgr-ver");
  const bool child = version ? *version >= 2 : machine.registry.contains(names::power_manager_child);
  return child ? names::power_manager_child : names::power_manager;
}

std::vector<double> frequency_table(const Machine& machine, std::string_view name) {
  std::vector<double> table = first_words(machine, name);
  // The unit follows neither the chip's generation nor the table's name, but no top step is below 100 MHz.
  const double per_megahertz = std::ranges::all_of(table, [](double word) { return word < 1e8; }) ? 1e3 : 1e6;
  for (double& entry : table)
    entry /= per_megahertz;
  return table;
}

std::vector<double> cpu_frequency_table(const Machine& machine, char type, std::size_t steps) {
  const auto& tables = *std::ranges::find(names::cpu_tables, type, &names::CpuTables::type);
  for (const unsigned number : {tables.number, tables.of_second_cluster}) {
    const std::string name = std::format("voltage-states{}", number);
    for (const auto& table : {period_table(machine, name), until_zero(frequency_table(machine, name + "-sram"))})
      if (table.size() == steps)
        return table;
  }
  return {};
}

} // namespace ioreport
