#pragma once

#include <unistd.h>

#include <utility>

namespace whichtests {

/// Owns a file descriptor.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : m_number(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~FileDescriptor() { close(); }

    int number() const { return m_number; }
    bool is_open() const { return m_number >= 0; }
    void close() {
        if (is_open())
            ::close(std::exchange(m_number, -1));
    }

private:
    int m_number;
};

} // namespace whichtests
