// Correct copies of things that share their place on the stack with a smaller variable. The
// compiler shares places when it optimises or protects the stack, so this is built both ways.
#include "work.h"

#include <array>

typedef std::array<int, 100> hundred;

__attribute__((noinline)) static hundred make_hundred(void) noexcept {
    return {};
}

template <typename T> __attribute__((noinline)) static void upload(const T &value) noexcept {
    OK(cudaMemcpy(device_ints(), &value, sizeof value, UP));
}

SCENARIO(arrays_of_sibling_blocks) {
    for (int i = 0; i < 2; i++) {
        if (i) {
            int small[10] = {};
            upload(small);
        } else {
            int large[100] = {};
            upload(large);
        }
    }
}

SCENARIO(temporary_after_a_block) {
    {
        int small[10] = {};
        upload(small);
    }
    upload(make_hundred());
}

SCENARIO(temporary_before_a_declaration) {
    upload(make_hundred());
    int small[10] = {};
    upload(small);
}

SCENARIO(temporary_before_a_first_use) {
    int small[10];
    upload(make_hundred());
    OK(cudaMemcpy(small, device_ints(), sizeof small, DOWN));
}

// The optimiser drops the first values, and so the array is not alive during the upload.
SCENARIO(temporary_before_an_overwrite) {
    int small[10] = {};
    upload(make_hundred());
    memset(small, getenv("PATH") != NULL, sizeof small);
    EXPECT(small[rand() % 10] != -1);
}

SCENARIO(temporary_beside_an_empty_class) {
    struct {
    } empty;
    upload(make_hundred());
    upload(empty);
}

SCENARIO(variable_length_of_an_earlier_round) {
    for (int count = 1; count < 4; count++) {
        {
            int large[100 * count];
            OK(cudaMemcpy(large, device_ints(), sizeof large, DOWN));
        }
        int small[count];
        OK(cudaMemcpy(small, device_ints(), sizeof small, DOWN));
    }
}

SCENARIO(nameless_union) {
    union {
        char letter;
        double number;
        short half;
    };
    number = 1;
    upload(number);
    upload(letter);
}

SCENARIO(other_names_for_the_fields) {
    const auto &both = make_double2(1, 2);
    auto &[first, second] = both;
    upload(first);
    upload(both);
}

SCENARIO(aligned_array) {
    int small[3] = {};
    alignas(256) int large[100] = {};
    upload(large);
    upload(small);
}

SCENARIO(struct_passed_on_the_stack) {
    int small[3] = {};
    [](hundred copy) { upload(copy); }(make_hundred());
    upload(small);
}
