#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "support/escape.h"

#include <format>

namespace uncache::cli {
namespace {

struct Release {
  std::optional<std::string> platform;
  std::optional<std::string> version;
};

/// Older headers lack these, which the builder copies from libdyld.
Release release_of(const dsc::Cache& cache) {
  std::uint32_t platform = cache.header().platform;
  std::uint32_t version = cache.header().osVersion;
  for (std::size_t i = 0; version == 0 && i < cache.entries().size(); ++i) {
    const macho::Image* libdyld =
        cache.entries()[i].path.ends_with("/libdyld.dylib") ? cache.readable_image(i) : nullptr;
    if (const macho::LoadCommand* build =
            libdyld != nullptr ? libdyld->find_command(macho::lc_build_version) : nullptr) {
      platform = platform != 0 ? platform : build->bytes.read<std::uint32_t>(8);
      version = build->bytes.read<std::uint32_t>(12);
    }
  }
  return {platform != 0 ? std::optional(macho::platform_name(platform)) : std::nullopt,
          version != 0 ? std::optional(macho::format_version(version)) : std::nullopt};
}

std::string protection_text(std::uint32_t protection) {
  return {(protection & macho::vm_prot_read) != 0 ? 'r' : '-', (protection & macho::vm_prot_write) != 0 ? 'w' : '-',
          (protection & macho::vm_prot_execute) != 0 ? 'x' : '-'};
}

std::string as_json(const dsc::Cache& cache) {
  const auto write_mapping = [](std::string& out, const dsc::MappingInfo& mapping) {
    JsonRow(out)
        .address("address", mapping.range.start)
        .field("size", mapping.range.size)
        .field("protection", protection_text(mapping.protection))
        .close();
  };
  const auto write_file = [&](std::string& out, const dsc::Subcache& file) {
    JsonRow row(out);
    row.field("path", file.path.string()).field("uuid", macho::format_uuid(file.uuid));
    if (file.fault.empty())
      row.field("size", file.bytes.size()).list("mappings", file.mappings, write_mapping);
    else
      row.field("error", file.fault);
    row.close();
  };
  const Release release = release_of(cache);
  std::string out;
  JsonRow(out)
      .field("architecture", cache.cpu().name())
      .field("platform", release.platform)
      .field("os_version", release.version)
      .field("uuid", macho::format_uuid(cache.header().uuid))
      .field("image_count", cache.entries().size())
      .address("base_address", cache.base())
      .field("slide_info_version", cache.slide_info_version())
      .list("files", cache.files(), write_file)
      .end();
  return out;
}

std::string as_text(const dsc::Cache& cache) {
  const Release release = release_of(cache);
  const auto slide = cache.slide_info_version();
  std::string out =
      std::format("architecture  {}\nplatform      {}{}\nuuid          {}\nimages        {}\nslide info    {}\n",
                  cache.cpu().name(), release.platform.value_or("unknown"),
                  release.version ? " " + *release.version : "", macho::format_uuid(cache.header().uuid),
                  cache.entries().size(), slide ? std::format("version {}", *slide) : "none");
  out += std::format("files         {}\n", cache.files().size());
  for (const dsc::Subcache& file : cache.files()) {
    out += std::format("  {}  {}\n", for_terminal(file.path.filename().string()),
                       file.fault.empty() ? std::format("{} KiB", file.bytes.size() / 1024) : "unusable");
    for (const dsc::MappingInfo& mapping : file.mappings)
      out += std::format("    {:#x}-{:#x} {}\n", mapping.range.start, mapping.range.end(),
                         protection_text(mapping.protection));
  }
  return out;
}

} // namespace

Command info_command(Inputs& inputs) {
  return {.name = "info",
          .summary = "Describe the cache and its files",
          .examples = {"uncache info", "uncache info dyld_shared_cache_arm64e --json"},
          .run = [&inputs] {
            const dsc::Cache& cache = inputs.cache();
            print(inputs.json ? as_json(cache) : as_text(cache));
            for (const dsc::Subcache& file : cache.files())
              if (!file.fault.empty())
                report("warning: " + file.fault);
            return 0;
          }};
}

} // namespace uncache::cli
