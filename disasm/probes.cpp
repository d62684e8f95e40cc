#include "disasm/probes.h"

#include <array>

// The DTrace Object Format, with the records and field names of <sys/dtrace.h>.
namespace uncache::disasm {
namespace {

constexpr std::uint32_t dof_sect_provider = 15;

struct DofHeader {
  std::array<char, 16> dofh_ident;
  std::uint32_t dofh_flags, dofh_hdrsize, dofh_secsize, dofh_secnum;
  std::uint64_t dofh_secoff;
};

struct DofSection {
  std::uint32_t dofs_type, dofs_align, dofs_flags, dofs_entsize;
  std::uint64_t dofs_offset, dofs_size;
};

struct DofProvider {
  std::uint32_t dofpv_strtab, dofpv_probes, dofpv_prargs, dofpv_proffs, dofpv_name;
};

struct DofProbe {
  std::uint64_t dofpr_addr;
  std::uint32_t dofpr_func, dofpr_name, dofpr_nargv, dofpr_xargv, dofpr_argidx, dofpr_offidx;
  std::uint8_t dofpr_nargc, dofpr_xargc;
  std::uint16_t dofpr_noffs;
  std::uint32_t dofpr_enoffidx;
};

static_assert(sizeof(DofHeader) == 40 && sizeof(DofSection) == 32 && sizeof(DofProbe) == 40);

/// The sites count from `base`.
void read_dof(ByteView dof, Address base, std::vector<Probe>& probes) {
  const auto header = dof.read<DofHeader>(0);
  if (!dof.text().starts_with("\177DOF") || header.dofh_secsize < sizeof(DofSection))
    throw Error("it is not in the DTrace Object Format");
  const ByteView table = dof.table(header.dofh_secoff, header.dofh_secnum, header.dofh_secsize);
  const auto section = [&](std::uint64_t index) { return table.read<DofSection>(index * header.dofh_secsize); };
  const auto contents = [&](std::uint64_t index) {
    return dof.slice(section(index).dofs_offset, section(index).dofs_size);
  };
  std::uint64_t room = dof.size() / 4; // probes that share their records would cost quadratic time
  for (std::uint32_t index = 0; index < header.dofh_secnum; ++index) {
    if (section(index).dofs_type != dof_sect_provider)
      continue;
    const auto provider = contents(index).read<DofProvider>(0);
    const ByteView strings = contents(provider.dofpv_strtab), records = contents(provider.dofpv_probes);
    const std::uint64_t stride = section(provider.dofpv_probes).dofs_entsize;
    for (std::uint64_t offset = 0; offset < records.size(); offset += stride) {
      const auto probe = records.read<DofProbe>(offset);
      if (stride < sizeof probe || probe.dofpr_noffs >= room)
        throw Error("it lists more probes than it has room for");
      room -= probe.dofpr_noffs + 1;
      for (std::uint64_t i = 0; i < probe.dofpr_noffs; ++i)
        probes.push_back(
            {base + probe.dofpr_addr + contents(provider.dofpv_proffs).read<std::int32_t>(4 * (probe.dofpr_offidx + i)),
             strings.c_string(provider.dofpv_name), strings.c_string(probe.dofpr_name)});
    }
  }
}

} // namespace

std::vector<Probe> find_probes(const macho::Image& image) {
  // On x86_64 the linker records where the displacement of the replaced call was, one byte into it.
  const std::uint64_t overshoot = image.cpu.is_x86_64() ? 1 : 0;
  std::vector<Probe> probes;
  for (const macho::Section& section : image.sections)
    if (section.type() == macho::s_dtrace_dof && section.range.size != 0)
      in_context(section.name, [&] { read_dof(image.contents(section), section.range.start - overshoot, probes); });
  return probes;
}

} // namespace uncache::disasm
