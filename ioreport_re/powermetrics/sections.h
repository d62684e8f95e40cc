#pragma once

#include "ioreport_re/powermetrics/plist_writer.h"
#include "ioreport_re/powermetrics/report.h"

#include <string>

// Each sampler's part of a report, in either format. A value that is not known is left out, with its line or its key.
namespace ioreport::powermetrics {

void cpu_text(std::string& out, const Report& report);
void gpu_text(std::string& out, const Report& report);
void ane_text(std::string& out, const Report& report);
void thermal_text(std::string& out, const Report& report);
void cpu_plist(PlistWriter& plist, const Report& report);
void gpu_plist(PlistWriter& plist, const Report& report);
void ane_plist(PlistWriter& plist, const Report& report);
void thermal_plist(PlistWriter& plist, const Report& report);

void battery_text(std::string& out, const Report& report);
void network_text(std::string& out, const Report& report);
void disk_text(std::string& out, const Report& report);
void interrupts_text(std::string& out, const Report& report);
void sfi_text(std::string& out, const Report& report);
void battery_plist(PlistWriter& plist, const Report& report);
void network_plist(PlistWriter& plist, const Report& report);
void disk_plist(PlistWriter& plist, const Report& report);
void interrupts_plist(PlistWriter& plist, const Report& report);
void sfi_plist(PlistWriter& plist, const Report& report);

void tasks_text(std::string& out, const Report& report);
void tasks_plist(PlistWriter& plist, const Report& report);

} // namespace ioreport::powermetrics
