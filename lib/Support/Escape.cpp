//===- Escape.cpp - Quoting users' text -----------------------------------===//

#include "Support/Escape.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace weft {

std::string quoteForCxx(llvm::StringRef Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\' || (C == '?' && Quoted.back() == '?'))
      Quoted += {'\\', C};
    else if (llvm::isPrint(C))
      Quoted += C;
    else // Octal, because a hexadecimal escape would swallow a digit after it.
      Quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(C));
  }
  return Quoted + '"';
}

std::string escapeForMake(llvm::StringRef Path) {
  std::string Escaped;
  unsigned Backslashes = 0;
  for (char C : Path) {
    if (C == ' ' || C == '\t')
      Escaped.append(Backslashes + 1, '\\');
    else if (C == '#')
      Escaped += '\\';
    else if (C == '$')
      Escaped += '$';
    Backslashes = C == '\\' ? Backslashes + 1 : 0;
    Escaped += C;
  }
  return Escaped;
}

std::string onOneLine(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words);
  return llvm::join(Words, " ");
}

} // namespace weft
