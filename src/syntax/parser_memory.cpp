#include "syntax/parser_memory.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>

namespace whichtests {

/// Each allocation is preceded by its size, which reallocate() needs.
struct ParserMemory::Block {
    using Word = std::size_t;
    static constexpr std::size_t capacity = (std::size_t{8} << 20U) / sizeof(Word);

    static Block& get_thread_block() {
        thread_local Block block;
        return block;
    }
    static inline thread_local Block* active = nullptr;

    static void* check_allocation(void* memory, std::size_t size) {
        if (memory == nullptr && size > 0)
            std::abort(); // As tree-sitter's own allocator does.
        return memory;
    }

    static bool owns(const void* memory) {
        const std::less<const void*> before;
        return active != nullptr && !before(memory, active->words.get()) &&
               before(memory, active->words.get() + capacity);
    }

    static void* allocate(std::size_t size) {
        if (active != nullptr) {
            const std::size_t needed = size / sizeof(Word) + 2;
            if (needed <= capacity - active->used) {
                Word* start = active->words.get() + active->used;
                active->used += needed;
                *start = size;
                return start + 1;
            }
            active->overflow_bytes += size;
        }
        return check_allocation(std::malloc(size), size);
    }

    static void* allocate_zeroed(std::size_t count, std::size_t size) {
        return std::memset(allocate(count * size), 0, count * size);
    }

    static void* reallocate(void* memory, std::size_t size) {
        if (memory == nullptr)
            return allocate(size);
        if (!owns(memory))
            return check_allocation(std::realloc(memory, size), size);
        return std::memcpy(allocate(size), memory, std::min(size, static_cast<const Word*>(memory)[-1]));
    }

    static void release(void* memory) {
        if (!owns(memory))
            std::free(memory);
    }

    std::unique_ptr<Word[]> words{new Word[capacity]}; // Not initialised, so that unused pages cost nothing.
    std::size_t used = 0;
    std::size_t overflow_bytes = 0;
};

ParserMemory::ParserMemory() : m_block(Block::get_thread_block()) {
    [[maybe_unused]] static const bool installed = [] {
        ts_set_allocator(Block::allocate, Block::allocate_zeroed, Block::reallocate, Block::release);
        return true;
    }();
    m_block.used = 0;
    m_block.overflow_bytes = 0;
    Block::active = &m_block;
}

ParserMemory::~ParserMemory() {
    Block::active = nullptr;
}

bool ParserMemory::has_overflowed() const {
    return m_block.overflow_bytes > 0;
}

std::size_t ParserMemory::overflow() const {
    return m_block.overflow_bytes;
}

} // namespace whichtests
