// Skip-gram on an NVIDIA card. A warp does what a thread of kernel.py does, with the same random
// draws: it subsamples a span of the corpus, and steps its windows one by one.
// Constants: DIM, WINDOW, NEGATIVES, SPAN.

#define GROUP 6  // targets held in registers at a time
#define EACH_TARGET _Pragma("unroll") for (int j = 0; j < GROUP; j++)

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

extern "C" __global__ void __launch_bounds__(32) train_spans(
    float* v, float* u,
    const float2* damping,  // for each word, the share of a step that its v and its u take
    const int* token_ids, const int64* document_tokens, const int2* types,
    const int2* noise,  // alias table: chance × 2³⁰ of this word, else that one
    int64 tokens, int64 documents, int64 words,
    const int64* span_order, int64 spans, int64 key, double first_rate, double last_rate,
    int64 first_turn, int64 stop,
    double2* totals  // each warp's summed loss, and its pairs
) {
    __shared__ Span span;
    const Text text = {token_ids, document_tokens, documents, types, (uint64)key};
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
            for (int group = 0; group <= NEGATIVES; group += GROUP) {
                // Lane j finds target j: the true context o, a noise word, or o again as padding.
                int slot = group + LANE, drawn = o;
                if (LANE < GROUP && slot > 0 && slot <= NEGATIVES) {
                    uint64 bits = random_bits(span_key, counter + slot);
                    int word = below(bits, words);
                    drawn = chance(bits) < noise[word].x ? word : noise[word].y;
                }
                int target[GROUP];
                float s[GROUP];  // +1 for o, −1 for a noise word, 0 for one that equals o
                Vector u_j[GROUP], u_change[GROUP] = {};
                EACH_TARGET {
                    target[j] = __shfl_sync(EVERY_LANE, drawn, j);
                    s[j] = group + j == 0 ? 1.0f : -(float)(target[j] != o);
                    u_j[j] = load(u, target[j]);
                }
                int end = min(middle + reach + 1, found.z);
                for (int other = max(middle - reach, 0); other < end; other++) {
                    if (other == middle || span.documents[other] != span.documents[middle]) continue;
                    int c = span.words[other];
                    Vector v_c = load(v, c), v_change = {};
                    EACH_TARGET {
                        // loss = −log σ(s · u_j·v_c);  g = rate · s · σ(−s · u_j·v_c)
                        float margin = s[j] * dot(u_j[j], v_c);
                        float small = __expf(-fabsf(margin));
                        float g = rate * s[j] * (margin < 0.0f ? 1.0f : small) / (1.0f + small);
                        loss += s[j] * s[j] * (__logf(1.0f + small) - fminf(margin, 0.0f));
                        // v_c += Σ_j g · u_j;  u_j += Σ_c g · v_c
                        add(v_change, g, u_j[j]);
                        add(u_change[j], g, v_c);
                    }
                    add_to_row(v, c, damping[c].x, v_change);
                    pairs += group == 0;
                }
                EACH_TARGET if (s[j]) add_to_row(u, target[j], damping[target[j]].y, u_change[j]);
            }
        }
        total.x += loss;
        total.y += pairs;
    }
    if (LANE == 0) totals[blockIdx.x] = total;
}
