#pragma once

#include "model/object_id.h"

#include <git2.h>

#include <memory>
#include <string>
#include <string_view>

/// What the files of this module share about libgit2. No other module includes it.
namespace whichtests {

class Repository;

template <class Object, void (*free)(Object*)>
struct GitDeleter {
    void operator()(Object* object) const { free(object); }
};

template <class Object, void (*free)(Object*)>
using GitPtr = std::unique_ptr<Object, GitDeleter<Object, free>>;

inline ObjectId to_object_id(const git_oid& oid) {
    return ObjectId::from_raw({reinterpret_cast<const char*>(oid.id), ObjectId::size});
}

inline git_oid to_git_oid(const ObjectId& id) {
    git_oid oid{};
    git_oid_fromraw(&oid, id.bytes.data());
    return oid;
}

/// Initialises libgit2 on the first call.
void initialize_libgit2();
std::string get_last_git_error();

/// The bytes of a commit, tree or blob. A partial clone fetches the object if it must.
class RawObject {
public:
    RawObject(const Repository& repository, const ObjectId& id);
    std::string_view bytes() const {
        return {static_cast<const char*>(git_odb_object_data(m_object.get())), git_odb_object_size(m_object.get())};
    }

private:
    GitPtr<git_odb_object, git_odb_object_free> m_object;
};

} // namespace whichtests
