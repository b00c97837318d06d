// Stands in for <ctype.h>, whose answers follow the locale, which a window library may set.
#pragma once

#include <ctype.h>

namespace snout
{

constexpr bool isBetween(int character, int first, int last)
{
    return first <= character && character <= last;
}

} // namespace snout

#undef islower
#undef isupper
#undef isalpha
#undef isalnum
#undef isgraph
#undef ispunct
#undef iscntrl
#undef isspace
#undef tolower
#undef toupper

namespace snout::ascii
{

constexpr bool islower(int c) { return isBetween(c, 'a', 'z'); }
constexpr bool isupper(int c) { return isBetween(c, 'A', 'Z'); }
constexpr bool isalpha(int c) { return islower(c) || isupper(c); }
constexpr bool isalnum(int c) { return isalpha(c) || isBetween(c, '0', '9'); }
constexpr bool isgraph(int c) { return isBetween(c, '!', '~'); }
constexpr bool ispunct(int c) { return isgraph(c) && !isalnum(c); }
constexpr bool iscntrl(int c) { return isBetween(c, 0, 31) || c == 127; }
constexpr bool isspace(int c) { return isBetween(c, '\t', '\r') || c == ' '; }
constexpr int tolower(int c) { return isupper(c) ? c + ('a' - 'A') : c; }
constexpr int toupper(int c) { return islower(c) ? c - ('a' - 'A') : c; }

} // namespace snout::ascii

#define islower snout::ascii::islower
#define isupper snout::ascii::isupper
#define isalpha snout::ascii::isalpha
#define isalnum snout::ascii::isalnum
#define isgraph snout::ascii::isgraph
#define ispunct snout::ascii::ispunct
#define iscntrl snout::ascii::iscntrl
#define isspace snout::ascii::isspace
#define tolower snout::ascii::tolower
#define toupper snout::ascii::toupper
