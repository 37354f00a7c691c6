// word2vec on an NVIDIA card. A warp does what a thread of kernel.py does, with the same random
// draws: it subsamples a span of the corpus, and steps its windows one by one.
// Constants: DIM, WINDOW, NEGATIVES, SPAN, IS_CBOW, HAS_PIECES.

#define GROUP 6  // targets held in registers at a time
#define EACH_TARGET _Pragma("unroll") for (int j = 0; j < GROUP; j++)
#define EACH_CENTRE for (int c = first + (first == middle); c <= last; c += 1 + (c + 1 == middle))

// SplitMix64, as in the CPU's kernels.
__device__ uint64 random_bits(uint64 key, int64 counter) {
    uint64 x = key + (uint64)counter * 0x9E3779B97F4A7C15ull;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ull;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBull;
    return x ^ (x >> 31);
}

__device__ int below(uint64 bits, int64 limit) { return ((bits >> 32) * (uint64)limit) >> 32; }

__device__ int chance(uint64 bits) { return bits & ((1 << 30) - 1); }

struct Text {
    const int* token_ids;
    const int64* document_tokens;
    int64 documents;
    const int2* types;  // vocabulary row, and chance of being kept × 2³⁰
    uint64 key;

    __device__ bool survives(int64 position) const {
        return chance(random_bits(key, position)) < types[token_ids[position]].y;
    }

    __device__ int64 document_at(int64 position, int64 low, int64 high) const {
        while (high - low > 1) {
            int64 middle = (low + high) / 2;
            if (document_tokens[middle] <= position) low = middle;
            else high = middle;
        }
        return low;
    }
};

// The words that survive subsampling, with a window's worth on each side as context.
struct Span {
    int words[SPAN + 2 * WINDOW];
    int documents[SPAN + 2 * WINDOW];
};

// Returns where the span's own words start and end among them, and how many there are in all.
__device__ int3 subsample(const Text& text, int64 start, int64 end, Span& into) {
    int64 first = text.document_at(start, 0, text.documents);
    int64 last = text.document_at(end - 1, first, text.documents);
    int before = 0, after = 0, count = 0;
    while (before < WINDOW && start > text.document_tokens[first]) before += text.survives(--start);
    while (after < WINDOW && end < text.document_tokens[last + 1]) after += text.survives(end++);
    __syncwarp();
    for (int64 position = start + LANE; position - LANE < end; position += 32) {
        bool is_kept = position < end && text.survives(position);
        unsigned kept = __ballot_sync(EVERY_LANE, is_kept);
        if (is_kept) {
            int at = count + __popc(kept & ((1u << LANE) - 1));
            into.words[at] = text.types[text.token_ids[position]].x;
            into.documents[at] = text.document_at(position, first, last + 1) - first;
        }
        count += __popc(kept);
    }
    __syncwarp();
    return make_int3(before, count - after, count);
}

// The words' centre vectors. With subwords, one is Σ shares[p] · v[pieces[p]], for p from its start.
struct Centres {
    float* v;
    const float* damping;
    const int64* starts;
    const int* pieces;
    const float* shares;

    __device__ __forceinline__ Vector of(int word) const {
        if (!HAS_PIECES) return load(v, word);
        Vector sum = {};
        int64 end = starts[word + 1];
#pragma unroll 4
        for (int64 p = starts[word]; p < end; p++) add(sum, shares[p], load(v, pieces[p]));
        return sum;
    }

    __device__ __forceinline__ void move(int word, const Vector& change) const {
        if (!HAS_PIECES) return add_to_row(v, word, damping[word], change);
        int64 end = starts[word + 1];
        for (int64 p = starts[word]; p < end; p++) add_to_row(v, pieces[p], damping[p], change);
    }
};

struct Targets {
    int word[GROUP];
    float s[GROUP];  // +1 for the true context o, −1 for a noise word, 0 for one that equals o
    Vector u[GROUP];
    Vector change[GROUP];

    // Returns the change to v_c, and adds to those of the u_j.
    __device__ __forceinline__ Vector step(const Vector& v_c, float rate, float& loss) {
        Vector v_change = {};
        EACH_TARGET {
            // loss = −log σ(s · u_j·v_c);  g = rate · s · σ(−s · u_j·v_c)
            float margin = s[j] * dot(u[j], v_c);
            float small = __expf(-fabsf(margin));
            float g = rate * s[j] * (margin < 0.0f ? 1.0f : small) / (1.0f + small);
            loss += s[j] * s[j] * (__logf(1.0f + small) + (margin >= 0.0f ? 0.0f : -margin));
            // v_c += Σ_j g · u_j;  u_j += Σ_c g · v_c
            add(v_change, g, u[j]);
            add(change[j], g, v_c);
        }
        return v_change;
    }
};

extern "C" __global__ void __launch_bounds__(32) train_spans(
    float* v, float* u,
    const float* v_damping, const float* u_damping,  // the share of a step that each takes
    const int64* starts, const int* pieces, const float* shares,
    const int* token_ids, const int64* document_tokens, const int2* types,
    const int2* noise,  // alias table: chance × 2³⁰ of this word, else that one
    int64 tokens, int64 documents, int64 words,
    const int64* span_order, int64 spans, int64 key, double first_rate, double last_rate,
    int64 first_turn, int64 stop,
    double2* totals  // each warp's summed loss, and its pairs
) {
    __shared__ Span span;
    const Text text = {token_ids, document_tokens, documents, types, (uint64)key};
    const Centres centres = {v, v_damping, starts, pieces, shares};
    double2 total = {0, 0};
    for (int64 turn = first_turn + blockIdx.x; turn < stop; turn += gridDim.x) {
        int64 number = span_order[turn];
        float rate = first_rate + (last_rate - first_rate) * turn / spans;
        int3 found = subsample(text, number * SPAN, min((number + 1) * SPAN, tokens), span);
        uint64 span_key = random_bits(~text.key, number);
        float loss = 0.0f;
        int pairs = 0;
        for (int middle = found.x; middle < found.y; middle++) {
            int counter = (middle - found.x) * (NEGATIVES + 1);
            int o = span.words[middle];
            int reach = 1 + below(random_bits(span_key, counter), WINDOW);
            int first = max(middle - reach, 0);
            int last = min(middle + reach, found.z - 1);
            while (span.documents[first] != span.documents[middle]) first++;
            while (span.documents[last] != span.documents[middle]) last--;
            if (first == last) continue;
            Vector mean = {}, mean_change = {};
            if (IS_CBOW) EACH_CENTRE add(mean, 1.0f / (last - first), centres.of(span.words[c]));
            for (int group = 0; group <= NEGATIVES; group += GROUP) {
                // Lane j finds target j: the true context o, a noise word, or o again as padding.
                int slot = group + LANE;
                int drawn = o;
                if (LANE < GROUP && slot > 0 && slot <= NEGATIVES) {
                    uint64 bits = random_bits(span_key, counter + slot);
                    int word = below(bits, words);
                    drawn = chance(bits) < noise[word].x ? word : noise[word].y;
                }
                Targets t = {};
                EACH_TARGET {
                    t.word[j] = __shfl_sync(EVERY_LANE, drawn, j);
                    t.s[j] = group + j == 0 ? 1.0f : -(float)(t.word[j] != o);
                    t.u[j] = load(u, t.word[j]);
                }
                if (IS_CBOW) {
                    add(mean_change, 1.0f, t.step(mean, rate, loss));
                } else EACH_CENTRE {
                    centres.move(span.words[c], t.step(centres.of(span.words[c]), rate, loss));
                }
                EACH_TARGET if (t.s[j]) add_to_row(u, t.word[j], u_damping[t.word[j]], t.change[j]);
            }
            if (IS_CBOW) EACH_CENTRE centres.move(span.words[c], mean_change);
            pairs += IS_CBOW ? 1 : last - first;
        }
        total.x += loss;
        total.y += pairs;
    }
    if (LANE == 0) totals[blockIdx.x] = total;
}
