#include "support/portable.h"

#include <algorithm>
#include <array>
#include <limits>

namespace navai::portable {
namespace {

// Arithmetic makes a NaN whose sign depends on the processor, so this one is returned instead.
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double half_turn = 3.141592653589793, quarter_turn = half_turn / 2;

// Constants in parts, of which all but the last have so few bits that a product with a whole number is exact.
constexpr double quarter_turn_parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
constexpr double log_2_parts[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

// 1 / first!, 1 / (first + step)!, and so on.
template <size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
    std::array<double, Count> terms{};
    double factorial = 1;
    int reached = 1;
    for (size_t index = 0; index < Count; ++index) {
        while (reached < first + step * int(index)) factorial *= ++reached;
        terms[index] = 1 / factorial;
    }
    return terms;
}

// 1 / 3, 1 / 5, and so on.
template <size_t Count>
constexpr std::array<double, Count> inverse_odds() {
    std::array<double, Count> terms{};
    for (size_t index = 0; index < Count; ++index) terms[index] = 1 / double(2 * index + 3);
    return terms;
}

// Taylor's series, without their first terms, and as far as a double can tell over the range that each is used on.
constexpr auto sine_terms = inverse_factorials<8>(3, 2), cosine_terms = inverse_factorials<8>(2, 2);
constexpr auto exp_terms = inverse_factorials<12>(2, 1);
constexpr auto atan_terms = inverse_odds<6>();
constexpr auto log_terms = inverse_odds<10>();

// terms[0] * x + terms[1] * x^2 + ...
template <size_t Count>
double series(const std::array<double, Count>& terms, double x) {
    double sum = 0;
    for (size_t index = Count; index--;) sum = (sum + terms[index]) * x;
    return sum;
}

// The sine of an angle plus some quarter turns.
double turned_sine(double angle, unsigned quarters) {
    if (!std::isfinite(angle)) return not_a_number;
    if (std::abs(angle) > 1e6) angle = std::fmod(angle, 2 * half_turn);
    const double whole = std::floor(angle / quarter_turn + 0.5);
    for (double part : quarter_turn_parts) angle -= whole * part;
    quarters += unsigned(int(whole));
    const double x = -(angle * angle);
    const double value = quarters & 1 ? 1 + series(cosine_terms, x) : angle + angle * series(sine_terms, x);
    return quarters & 2 ? -value : value;
}

// Of a slope from 0 to 1, as a small angle from that of the nearest eighth.
double gentle_atan(double slope) {
    static constexpr double at_eighths[] = {0.0,
                                            0.12435499454676144,
                                            0.24497866312686414,
                                            0.35877067027057225,
                                            0.4636476090008061,
                                            0.5585993153435624,
                                            0.6435011087932844,
                                            0.7188299996216245,
                                            0.7853981633974483};
    const int eighths = int(slope * 8 + 0.5);
    const double mark = eighths / 8.0, rest = (slope - mark) / (1 + slope * mark);
    return at_eighths[eighths] + (rest + rest * series(atan_terms, -(rest * rest)));
}

double whole_power(double base, int exponent) {
    double result = 1;
    for (; exponent; exponent /= 2, base *= base)
        if (exponent % 2) result *= base;
    return result;
}

}  // namespace

double sin(double angle) { return angle == 0 ? angle : turned_sine(angle, 0); }
double cos(double angle) { return turned_sine(angle, 1); }
double tan(double angle) { return std::isfinite(angle) ? sin(angle) / cos(angle) : not_a_number; }

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return not_a_number;
    const double rise = std::abs(y), run = std::abs(x);
    const double slope = rise == 0 ? 0 : rise == run ? 1 : std::min(rise, run) / std::max(rise, run);
    const double angle = rise > run ? quarter_turn - gentle_atan(slope) : gentle_atan(slope);
    return std::copysign(std::signbit(x) ? half_turn - angle : angle, y);
}

double exp(double x) {
    if (std::isnan(x)) return not_a_number;
    x = std::clamp(x, -800.0, 800.0);
    const double doublings = std::floor(x / log_2_parts[0] + 0.5);
    for (double part : log_2_parts) x -= doublings * part;
    // In two steps, so that it is a product that overflows or underflows.
    const int first = int(doublings) / 2, second = int(doublings) - first;
    return std::ldexp(1 + (x + x * series(exp_terms, x)), first) * std::ldexp(1.0, second);
}

double log(double x) {
    if (!(x >= 0)) return not_a_number;
    if (x == 0) return -unbounded;
    if (x == unbounded) return x;
    int doublings = 0;
    double rest = std::frexp(x, &doublings);
    if (rest * rest < 0.5) rest *= 2, --doublings;
    const double ratio = (rest - 1) / (rest + 1);
    const double of_rest = 2 * (ratio + ratio * series(log_terms, ratio * ratio));
    return doublings * log_2_parts[0] + (doublings * log_2_parts[1] + of_rest);
}

double pow(double base, double exponent) {
    if (base == 1 || exponent == 0) return 1;
    if (std::isnan(base) || std::isnan(exponent)) return not_a_number;
    const bool is_whole = exponent == std::floor(exponent);
    if (is_whole && std::abs(exponent) <= 64)
        return exponent > 0 ? whole_power(base, int(exponent)) : 1 / whole_power(base, -int(exponent));
    if (base < 0 && base != -unbounded && !is_whole) return not_a_number;
    const double size = base == -1 ? 1 : exp(exponent * log(std::abs(base)));
    const bool is_odd = is_whole && exponent / 2 != std::floor(exponent / 2);
    return is_odd ? std::copysign(size, base) : size;
}

}  // namespace navai::portable
