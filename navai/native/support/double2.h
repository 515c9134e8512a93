// Two doubles at once: SSE where there is SSE, and plain arithmetic elsewhere.
#pragma once

#include "support/float4.h"

namespace navai {

#ifdef NAVAI_SSE
class Double2 {
public:
    Double2(double value = 0) : lanes_(_mm_set1_pd(value)) {}
    Double2(double first, double second) : lanes_(_mm_setr_pd(first, second)) {}
    static Double2 widened(float first, float second) { return _mm_cvtps_pd(_mm_setr_ps(first, second, 0, 0)); }

    double first() const { return _mm_cvtsd_f64(lanes_); }
    double second() const { return _mm_cvtsd_f64(_mm_unpackhi_pd(lanes_, lanes_)); }
    Double2 swapped() const { return _mm_shuffle_pd(lanes_, lanes_, 1); }

    // A bit for each lane.
    int positive() const { return _mm_movemask_pd(_mm_cmpgt_pd(lanes_, _mm_setzero_pd())); }
    int negative() const { return _mm_movemask_pd(_mm_cmplt_pd(lanes_, _mm_setzero_pd())); }

    friend Double2 operator+(Double2 a, Double2 b) { return _mm_add_pd(a.lanes_, b.lanes_); }
    friend Double2 operator-(Double2 a, Double2 b) { return _mm_sub_pd(a.lanes_, b.lanes_); }
    friend Double2 operator*(Double2 a, Double2 b) { return _mm_mul_pd(a.lanes_, b.lanes_); }
    friend Double2 operator/(Double2 a, Double2 b) { return _mm_div_pd(a.lanes_, b.lanes_); }
    friend Double2 max(Double2 a, Double2 b) { return _mm_max_pd(a.lanes_, b.lanes_); }

    // In each lane, `usual`, or `otherwise` where `test` is negative.
    friend Double2 select(Double2 test, Double2 usual, Double2 otherwise) {
        const __m128d negative = _mm_cmplt_pd(test.lanes_, _mm_setzero_pd());
        return _mm_or_pd(_mm_and_pd(negative, otherwise.lanes_), _mm_andnot_pd(negative, usual.lanes_));
    }

private:
    Double2(__m128d lanes) : lanes_(lanes) {}

    __m128d lanes_;
};
#else
class Double2 {
public:
    Double2(double value = 0) : a_(value), b_(value) {}
    Double2(double first, double second) : a_(first), b_(second) {}
    static Double2 widened(float first, float second) { return {first, second}; }

    double first() const { return a_; }
    double second() const { return b_; }
    Double2 swapped() const { return {b_, a_}; }

    int positive() const { return int(a_ > 0) | int(b_ > 0) << 1; }
    int negative() const { return int(a_ < 0) | int(b_ < 0) << 1; }

    friend Double2 operator+(Double2 x, Double2 y) { return {x.a_ + y.a_, x.b_ + y.b_}; }
    friend Double2 operator-(Double2 x, Double2 y) { return {x.a_ - y.a_, x.b_ - y.b_}; }
    friend Double2 operator*(Double2 x, Double2 y) { return {x.a_ * y.a_, x.b_ * y.b_}; }
    friend Double2 operator/(Double2 x, Double2 y) { return {x.a_ / y.a_, x.b_ / y.b_}; }
    friend Double2 max(Double2 x, Double2 y) { return {x.a_ > y.a_ ? x.a_ : y.a_, x.b_ > y.b_ ? x.b_ : y.b_}; }

    friend Double2 select(Double2 test, Double2 usual, Double2 otherwise) {
        return {test.a_ < 0 ? otherwise.a_ : usual.a_, test.b_ < 0 ? otherwise.b_ : usual.b_};
    }

private:
    double a_, b_;
};
#endif

}  // namespace navai
