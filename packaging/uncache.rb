class Uncache < Formula
  desc "Read, extract and disassemble the dyld shared cache; sample power without sudo"
  # PLACEHOLDER: the project has no public address. Put that of your clone in both lines.
  homepage "REPOSITORY_URL"
  license "MIT"
  head "REPOSITORY_URL", using: :git, branch: "main"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "ninja" => :build
  depends_on "nlohmann-json" => :build
  depends_on "capstone"
  depends_on "lief"
  depends_on :macos
  depends_on "pcre2"
  depends_on "pugixml"
  depends_on "unicorn" => :optional # for `ioreport verify binary`; under the GPL

  def install
    system "cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DUNCACHE_TESTS=OFF",
           "-DUNCACHE_EMULATOR=#{build.with?("unicorn") ? "ON" : "OFF"}", *std_cmake_args
    system "cmake", "--build", "build", "--target", "installable"
    system "cmake", "--install", "build"
    pkgshare.install "samples/recordings/demo.jsonl.gz"
  end

  test do
    system bin/"uncache", "extract", "/usr/lib/libobjc.A.dylib", "-o", testpath/"out"
    system bin/"uncache", "check", testpath/"out"
    assert_match "CPU", shell_output("#{bin}/ioreport --replay #{pkgshare}/demo.jsonl.gz sample -n 1")
  end
end
