#include "dsc/subcache.h"

#include "support/error.h"

#include <format>

namespace uncache::dsc {
namespace {

constexpr std::uint32_t most_subcaches = 1000, most_mappings = 64; // real caches have about 80, and 8 in a file

std::vector<MappingInfo> read_mappings(ByteView file, const Header& header) {
  const bool has_slide_info = header.mappingWithSlideCount != 0;
  const std::uint32_t count = has_slide_info ? header.mappingWithSlideCount : header.mappingCount;
  if (count == 0 || count > most_mappings)
    throw Error("it has {} mappings", count);
  ByteCursor table(file.named("mapping table"), has_slide_info ? header.mappingWithSlideOffset : header.mappingOffset);
  std::vector<MappingInfo> mappings(count);
  for (MappingInfo& mapping : mappings) {
    mapping.range = table.read<Range>();
    mapping.file_offset = table.read<std::uint64_t>();
    if (has_slide_info) {
      mapping.slide_info = table.read<Range>();
      table.skip(8); // flags
    }
    mapping.protection = table.read<std::uint32_t>();
    table.skip(4); // the initial protection
  }
  if (!has_slide_info && count > 1)
    mappings[1].slide_info = {header.slideInfoOffsetOld, header.slideInfoSizeOld};
  return mappings;
}

void check_length(const Subcache& file) {
  for (const MappingInfo& mapping : file.mappings)
    for (const Range part : {Range{mapping.file_offset, mapping.range.size}, mapping.slide_info})
      if (part.size != 0 && !file.bytes.holds(part.start, part.size))
        throw Error("it is cut short: it has {} bytes, and needs at least {}", file.bytes.size(), part.end());
}

void load(Subcache& file, const FileReader& read) {
  try {
    file.bytes = read(file.path);
  } catch (const Error& error) {
    file.fault = error.what();
    return;
  }
  try {
    const Header header = Header::read(file.bytes);
    if (header.uuid != file.uuid)
      throw Error("it belongs to another cache: its UUID is {}, but the main file expects {}",
                  macho::format_uuid(header.uuid), macho::format_uuid(file.uuid));
    if (!file.is_symbols)
      file.mappings = read_mappings(file.bytes, header);
    check_length(file);
  } catch (const Error& error) {
    file.fault = std::format("{}: {}", file.path.string(), error.what());
  }
}

std::vector<Subcache> list_subcaches(const std::filesystem::path& main, ByteView bytes) {
  const Header header = Header::read(bytes);
  std::vector<Subcache> files{
      {.path = main, .uuid = header.uuid, .bytes = bytes, .mappings = read_mappings(bytes, header)}};
  check_length(files[0]);
  const Address base = files[0].start = files[0].mappings[0].range.start;

  std::string stem = main.string();
  if (main.extension() == ".development")
    stem = std::filesystem::path(main).replace_extension().string();
  if (header.subCacheArrayCount > most_subcaches)
    throw Error("it lists {} subcaches; the limit is {}", header.subCacheArrayCount, most_subcaches);
  const bool has_suffixes = header.reaches(offsetof(Header, cacheSubType));
  for (std::uint64_t i = 0; i < header.subCacheArrayCount; ++i) {
    const ByteView entry =
        bytes.named("subcache table").from(header.subCacheArrayOffset + (i * (has_suffixes ? 56 : 24)));
    const std::string suffix = has_suffixes ? std::string(entry.padded_string(24, 32)) : std::format(".{}", i + 1);
    if (suffix.empty() || suffix.contains('/'))
      throw Error("subcache {} has the suffix \"{}\", which names no file beside it", i + 1, suffix);
    files.push_back({stem + suffix, entry.read<macho::Uuid>(0), base + entry.read<std::uint64_t>(16)});
  }
  if (header.symbolFileUUID != macho::Uuid{})
    files.push_back({.path = stem + ".symbols", .uuid = header.symbolFileUUID, .is_symbols = true});
  return files;
}

} // namespace

std::vector<Subcache> open_subcaches(const std::filesystem::path& main, const FileReader& read) {
  const ByteView bytes = read(main);
  std::vector<Subcache> files = in_context(main.string(), [&] { return list_subcaches(main, bytes); });
  for (Subcache& file : std::span(files).subspan(1))
    load(file, read);
  return files;
}

} // namespace uncache::dsc
