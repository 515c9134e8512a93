// A pack is as many agents as there are lanes. `rows[&Body::radius]` reads a field of each, and `set` writes one.
#pragma once

#include "crowd/packs/vectors.h"

namespace navai::NAVAI_LANES {

template <class Record>
struct Rows {
    char* rows[width];

    NAVAI_INLINE Record& at(int lane) const { return *reinterpret_cast<Record*>(rows[lane]); }
    NAVAI_INLINE void point(int lane, const Record& record) {
        rows[lane] = const_cast<char*>(reinterpret_cast<const char*>(&record));
    }

    NAVAI_INLINE Floats operator[](float Record::* field) const { return word_at(offset_of(field)); }
    NAVAI_INLINE Vec2s operator[](Vec2 Record::* field) const {
        return {word_at(offset_of(field)), word_at(offset_of(field) + 4)};
    }
    // As seen from above.
    NAVAI_INLINE Vec2s operator[](Vec3 Record::* field) const {
        return {word_at(offset_of(field)), word_at(offset_of(field) + 8)};
    }
    NAVAI_INLINE Floats height_of(Vec3 Record::* field) const { return word_at(offset_of(field) + 4); }
    // A byte is cut from the word that holds it, so that the compiler can share one read among four.
    template <class Number, class = IfWhole<Number>>
    NAVAI_INLINE Ints operator[](Number Record::* field) const {
        static_assert(sizeof(Number) == 4 || sizeof(Number) == 1);
        const size_t offset = offset_of(field);
        const Ints word = as_bits(word_at(offset));
        if constexpr (sizeof(Number) == 4) return word;
        else if constexpr (std::is_signed_v<Number>) return ((word >> int(offset % 4 * 8) & 255) ^ 128) - 128;
        else return word >> int(offset % 4 * 8) & 255;
    }
    NAVAI_INLINE Mask is(uint8_t Record::* flag) const { return (*this)[flag] != 0; }
    // At least three words must follow the array.
    template <size_t count>
    NAVAI_INLINE Ints item(int32_t (Record::*field)[count], int index) const {
        return as_bits(gather_word(rows, offset_of(field) + 4 * size_t(index), 0));
    }

    NAVAI_INLINE void set(float Record::* field, Floats value) const {
        Spread<float> values(value);
        for (int lane = 0; lane < width; ++lane) at(lane).*field = values[lane];
    }
    NAVAI_INLINE void set(Vec2 Record::* field, Vec2s value) const {
        scatter_pairs(rows, offset_of(field), value.x, value.z);
    }
    NAVAI_INLINE void set(Vec3 Record::* field, Vec2s value, Floats y = 0.0f) const {
        scatter_pairs(rows, offset_of(field), value.x, y);
        Spread<float> z(value.z);
        for (int lane = 0; lane < width; ++lane) (at(lane).*field).z = z[lane];
    }
    template <class Number, class = IfWhole<Number>>
    NAVAI_INLINE void set(Number Record::* field, Ints value) const {
        Spread<int32_t> values(value);
        for (int lane = 0; lane < width; ++lane) at(lane).*field = Number(values[lane]);
    }
    // Sets it only in some lanes.
    template <class Field, class Value>
    NAVAI_INLINE void set_where(Mask test, Field Record::* field, Value value) const {
        set(field, select(test, value, (*this)[field]));
    }

private:
    NAVAI_INLINE Floats word_at(size_t offset) const {
        static_assert(sizeof(Record) >= 16);
        const size_t quad = std::min(offset / 16 * 16, sizeof(Record) - 16);
        return gather_word(rows, quad, (offset - quad) / 4);
    }

    template <class Field>
    NAVAI_INLINE size_t offset_of(Field Record::* field) const {
        return size_t(reinterpret_cast<const char*>(&(at(0).*field)) - rows[0]);
    }
};

using State = NeighbourState;

// Another agent for each of a pack's. Where there is none, the row is that of the pack's own.
struct Others : Rows<State> {
    Mask found;

    NAVAI_INLINE Others(const StepContext& context, Ints slots, Mask wanted, Ints own) {
        found = wanted & unsigned_less(slots, context.agents.size());
        Spread<uint32_t> chosen(select(found, slots, own));
        for (int lane = 0; lane < width; ++lane) point(lane, context.agents[chosen[lane]]);
    }
};

NAVAI_INLINE Mask has(Ints traits, State::Trait trait) { return (traits & trait) != 0; }

// The last pack of a list repeats its last agent in the lanes that are left, which then read and write the same.
struct Pack : Rows<Body> {
    const StepContext& context;
    Ints slots;
    unsigned distinct;  // A bit for each lane that is no repeat.
    int32_t slot[width];

    NAVAI_INLINE Pack(const StepContext& step, const int32_t* first, size_t left) : context(step) {
        slots = select(lane_numbers() < left, load_lanes(first), Ints(first[left - 1]));
        distinct = bits_of(lane_numbers() < left);
        store_lanes(slot, slots);
        for (int lane = 0; lane < width; ++lane) point(lane, context.bodies[size_t(slot[lane])]);
    }
    NAVAI_INLINE Pack(const StepContext& step, const SlotList& list, size_t first)
        : Pack(step, list.slots + first, list.count - first) {}

    // How they stood at the start of the step.
    NAVAI_INLINE Rows<State> selves() const {
        Rows<State> states;
        for (int lane = 0; lane < width; ++lane) states.point(lane, context.agents[size_t(slot[lane])]);
        return states;
    }

    // Those that have gone since they were found are left out.
    NAVAI_INLINE Others neighbour(int index, Ints count) const {
        Others others(context, item(&Body::neighbours, index), Ints(index) < count, slots);
        others.found = others.found & (others[&State::kind] != State::absent);
        return others;
    }

    NAVAI_INLINE Others agent(int32_t Body::* slot_field, int32_t Body::* id_field, Mask wanted) const {
        Others others(context, (*this)[slot_field], wanted, slots);
        others.found = others.found & (others[&State::id] == (*this)[id_field]);
        return others;
    }

    NAVAI_INLINE Mask under_way() const {
        return (((*this)[&Body::order] != Order::none) & ~is(&Body::settled)) | is(&Body::escaping);
    }

    NAVAI_INLINE Mask stands_fast() const { return (is(&Body::holds_position) | is(&Body::anchored)) & ~under_way(); }

    NAVAI_INLINE void add_to(SlotList& list, Mask test) const {
        const unsigned added = bits_of(test) & distinct;
        store_lanes(list.slots + list.count, compressed(slots, added));
        list.count += set_bits.counts[added];
    }

    NAVAI_INLINE BitsIn distinct_in(Mask test) const { return {bits_of(test) & distinct}; }
};

// Asks for one cache line of each of a pack's worth of upcoming bodies.
NAVAI_INLINE void fetch_line(const StepContext& context, SlotRange upcoming, size_t first, int line) {
    if (upcoming.first + first + width > upcoming.last) return;
    for (size_t lane = 0; lane < width; ++lane) context.bodies[upcoming.first + first + lane].fetch_line(line);
}

}  // namespace navai::NAVAI_LANES
