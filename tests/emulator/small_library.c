// A libIOReport of our own, for arm64 macOS. Each function shows one thing that `verify binary` has to report.

typedef const void* Ref;
typedef unsigned long long Word;

#define CFSTR(text) __builtin___CFStringMakeConstantString(text)

Ref CFDictionaryGetValue(Ref dictionary, Ref key);
Ref CFArrayGetValueAtIndex(Ref array, long index);
unsigned char CFNumberGetValue(Ref number, long type, void* value);
void* malloc(unsigned long size);
Ref fopen(const char* path, const char* mode);
extern Ref kCFNull;
extern char __dso_handle;

static Word legend_field(Ref channel, long index) {
  Word value = 0;
  CFNumberGetValue(CFArrayGetValueAtIndex(CFDictionaryGetValue(channel, CFSTR("LegendChannel")), index), 4, &value);
  return value;
}

// Right.
Word IOReportChannelGetChannelID(Ref channel) { return legend_field(channel, 0); }

// Right only if its variable is put back before each call.
unsigned char IOReportChannelGetFormat(Ref channel) {
  static int calls;
  return (unsigned char)(legend_field(channel, 1) + calls++);
}

// Wrong for categories above the eighth.
unsigned short IOReportChannelGetCategories(Ref channel) { return (legend_field(channel, 1) >> 16) & 0xFF; }

// Right if a names file says what lies at two addresses outside the image.
Ref IOReportChannelGetDriverName(Ref channel) {
  Ref (*island)(Ref, Ref) = (Ref (*)(Ref, Ref))(&__dso_handle + 0x10000000);
  Ref** slot = (Ref**)(&__dso_handle + 0x20000000);
  return **slot == 0 ? island(channel, CFSTR("DriverName")) : 0;
}

Word IOReportChannelGetDriverID(void) {
  for (;;)
    __asm__ volatile("");
}

Word IOReportChannelGetUnit(void) {
  for (;;)
    malloc(1 << 20);
}

int IOReportStateGetCount(void) {
  __asm__ volatile("mov x16, #20\n svc #0x80"); // getpid
  return 0;
}

int IOReportStateGetCurrent(void) { return *(volatile int*)8; }

Ref IOReportChannelGetGroup(void) { return fopen("notes.txt", "r"); }

Ref IOReportChannelGetSubGroup(void) { return kCFNull; }

void IOReportSomethingNew(void) {}
