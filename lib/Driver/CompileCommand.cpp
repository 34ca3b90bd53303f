//===- CompileCommand.cpp - The Clang invocation that parses the input ----===//

#include "Driver/CompileCommand.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace weft {
namespace {

/// What GCC 12, which OpenMP builds are made with, defines.
constexpr const char *OpenMPMacro = "-D_OPENMP=201511";

bool changesMeaningOrMessages(StringRef Flag) {
  static const Regex Kept(
      "^(-std=.*|-stdlib=.*|-O.?|-Ofast|-pthread|-nostdinc.*|-w|-W(no-)?error|-"
      "-sysroot=.*|"
      "--target=.*|--gcc-(toolchain|install-dir)=.*|-m(arch|cpu)=.*|"
      "-m(no-)?(avx|sse|ssse|fma|bmi|f16c|popcnt|lzcnt|aes|cx16).*|"
      "-f(no-)?((un)?signed-char|exceptions|rtti|fast-math|finite-math-only|"
      "char8_t|short-enums|"
      "ms-extensions|color-diagnostics|caret-diagnostics|diagnostics-(color.*|"
      "parseable-fixits))|"
      "-f(error-limit|template-depth|constexpr-(depth|steps))=.*)$");
  return Kept.match(Flag);
}

/// Appends the flags that matter. Paths are relative to \p Directory.
Error addFlags(ArrayRef<std::string> Given, StringRef Directory,
               std::vector<std::string> &Command) {
  SmallVector<const char *> Flags;
  for (const std::string &Flag : Given)
    Flags.push_back(Flag.c_str());
  BumpPtrAllocator Strings;
  if (Error Failure = cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Flags))
    return Failure;

  static constexpr StringLiteral WithValue[] = {
      "-isystem", "-iquote", "-idirafter", "-include", "-imacros",
      "-I",       "-D",      "-U",         "-Xclang"};
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    const auto *Option = find_if(
        WithValue, [&](StringRef Name) { return Flag.starts_with(Name); });
    if (Option == std::end(WithValue)) {
      if (Flag == "-fopenmp")
        Command.emplace_back(OpenMPMacro);
      else if (changesMeaningOrMessages(Flag))
        Command.push_back(Flag.str());
      // nvcc's `-Werror KIND`, and options whose value might look like a flag.
      if (Flag == "-Werror" && I + 1 < Flags.size() &&
          StringRef(Flags[I + 1]).starts_with("cross-"))
        Command.pop_back();
      I += Flag == "-Xcompiler" || Flag == "-Xlinker" || Flag == "-Xptxas" ? 1
                                                                           : 0;
      continue;
    }
    Flag = Flag.drop_front(Option->size());
    if (Flag.empty() && ++I == Flags.size())
      return createStringError("'" + *Option + "' needs a value");
    SmallString<128> Value = Flag.empty() ? StringRef(Flags[I]) : Flag;
    if (!Directory.empty() && Option->starts_with_insensitive("-i"))
      sys::path::make_absolute(Directory, Value);
    Command.push_back(Option->str());
    Command.emplace_back(Value);
  }
  return Error::success();
}

Error addDatabaseFlags(const Options &Given,
                       std::vector<std::string> &Command) {
  std::string Problem;
  const auto Database = clang::tooling::CompilationDatabase::loadFromDirectory(
      Given.BuildDirectory, Problem);
  if (!Database)
    return createStringError("there is no readable compile_commands.json in '" +
                             Given.BuildDirectory + "'");
  SmallString<128> Path;
  if (const std::error_code Failure = sys::fs::real_path(Given.Input, Path))
    return errorCodeToError(Failure);
  const auto Entries = Database->getCompileCommands(Path);
  // Clang guesses flags from similar files, which could translate the wrong
  // code.
  if (Entries.empty() || !Entries[0].Heuristic.empty())
    return createStringError("the compile_commands.json in '" +
                             Given.BuildDirectory + "' has no entry for '" +
                             Given.Input + "'");
  return addFlags(ArrayRef(Entries[0].CommandLine).drop_front(),
                  Entries[0].Directory, Command);
}

std::string runtimeHeaders(StringRef Executable) {
  SmallString<128> Path =
      sys::path::parent_path(sys::path::parent_path(Executable));
  sys::path::append(Path, "include");
  return sys::fs::exists(Path + "/weft/weft.hpp") ? Path.str().str()
                                                  : WEFT_SOURCE_INCLUDE_DIR;
}

} // namespace

Expected<std::vector<std::string>> buildCompileCommand(const Options &Given,
                                                       StringRef Executable) {
  static constexpr const char *BackendMacros[] = {
      "-DWEFT_BACKEND_OPENMP", "-DWEFT_BACKEND_PTHREADS", "-DWEFT_BACKEND_CUDA",
      "-DWEFT_BACKEND_HIP"};
  // Warnings about the user's C++ are left to the compiler that builds the
  // output.
  std::vector<std::string> Command = {
      // Without a directory, system headers get paths such as "/../lib/..",
      // which build tools simplify wrongly when they read the depfile.
      std::string(WEFT_CLANG_RESOURCE_DIR) + "/../../../bin/clang++",
      "-fsyntax-only",
      "-resource-dir",
      WEFT_CLANG_RESOURCE_DIR,
      "-std=c++20",
      "-Wno-everything",
      "-fconstexpr-steps=100000000",
      "-DWEFT_TRANSLATING",
      BackendMacros[static_cast<int>(Given.For.Kind)]};
  if (Given.For.Kind == Backend::OpenMP)
    Command.emplace_back(OpenMPMacro);
  if (Given.For.SeparateMemory)
    Command.emplace_back("-DWEFT_SEPARATE_MEMORY");
  if (!Given.BuildDirectory.empty())
    if (Error Failure = addDatabaseFlags(Given, Command))
      return Failure;
  if (Error Failure = addFlags(Given.CompilerFlags, "", Command))
    return Failure;
  append_range(Command, std::initializer_list<std::string>{
                            "-idirafter", runtimeHeaders(Executable), "-x",
                            "c++", "--", Given.Input});
  return Command;
}

} // namespace weft
