// Labels and quantities as text. None of it depends on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cohort::detail::profile {

/// One line of valid UTF-8 for a terminal. Each byte of a control character or of a broken sequence
/// becomes \xNN. A long label loses its middle.
std::string printable(std::string_view label);

/// A JSON string, with its quotes. Each byte of a broken UTF-8 sequence becomes the text \xNN.
std::string json_string(std::string_view label);

/// `value` with that many digits after a point.
std::string decimal(double value, int digits);
/// As "1.23 ms".
std::string time_text(double seconds);
/// As "1.23 MB", where a kB is 1000 bytes.
std::string bytes_text(double bytes);
/// As "12.3%".
std::string share_text(double part, double whole);

/// 0 if `whole` is, since the program may trap a division by zero.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace cohort::detail::profile
