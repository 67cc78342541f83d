#include "audio/unlocked_files.h"

#ifdef _WIN32

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <vector>

namespace cinder::audio {
namespace {

namespace fs = std::filesystem;

constexpr ma_int64 kPieceBytes = 1 << 19;

// It is open only while a piece is read. Once it has been written again, it seems to end.
struct File {
    bool load_piece() {
        std::error_code error;
        if (fs::last_write_time(path, error) != written || ma_int64(fs::file_size(path, error)) != size)
            return false;
        std::ifstream stream(path, std::ios::binary);
        piece_start = cursor / kPieceBytes * kPieceBytes;
        piece.resize(size_t(kPieceBytes));
        stream.seekg(piece_start).read(piece.data(), kPieceBytes);
        piece.resize(size_t(stream.gcount()));
        return left_in_piece() > 0;
    }
    size_t left_in_piece() const {
        const ma_int64 end = piece_start + ma_int64(piece.size());
        return piece_start <= cursor && cursor < end ? size_t(end - cursor) : 0;
    }

    fs::path path;
    fs::file_time_type written;
    ma_int64 size = 0, cursor = 0, piece_start = 0;
    std::vector<char> piece;
};

File& file_of(ma_vfs_file handle) { return *static_cast<File*>(handle); }

ma_result open_file(ma_vfs*, const wchar_t* path, ma_uint32, ma_vfs_file* handle) try {
    auto file = std::make_unique<File>();
    file->path = path;
    file->written = fs::last_write_time(file->path);
    file->size = ma_int64(fs::file_size(file->path));
    file->piece.reserve(size_t(kPieceBytes));
    *handle = file.release();
    return MA_SUCCESS;
} catch (const std::exception&) {
    return MA_DOES_NOT_EXIST;
}

ma_result read_file(ma_vfs*, ma_vfs_file handle, void* out, size_t wanted, size_t* count) {
    File& file = file_of(handle);
    size_t done = 0;
    while (done < wanted && file.cursor < file.size && (file.left_in_piece() || file.load_piece())) {
        const size_t step = std::min(wanted - done, file.left_in_piece());
        std::copy_n(file.piece.data() + (file.cursor - file.piece_start), step,
                    static_cast<char*>(out) + done);
        file.cursor += ma_int64(step);
        done += step;
    }
    if (count)
        *count = done;
    return done || !wanted ? MA_SUCCESS : MA_AT_END;
}

ma_result seek_file(ma_vfs*, ma_vfs_file handle, ma_int64 offset, ma_seek_origin origin) {
    File& file = file_of(handle);
    offset += origin == ma_seek_origin_current ? file.cursor : origin == ma_seek_origin_end ? file.size : 0;
    if (offset < 0)
        return MA_BAD_SEEK;
    file.cursor = offset;
    return MA_SUCCESS;
}

} // namespace

ma_vfs* unlocked_files() {
    static ma_vfs_callbacks methods = [] {
        ma_vfs_callbacks table{};
        table.onOpenW = open_file;
        table.onRead = read_file;
        table.onSeek = seek_file;
        table.onClose = [](ma_vfs*, ma_vfs_file handle) {
            delete &file_of(handle);
            return MA_SUCCESS;
        };
        table.onTell = [](ma_vfs*, ma_vfs_file handle, ma_int64* cursor) {
            *cursor = file_of(handle).cursor;
            return MA_SUCCESS;
        };
        table.onInfo = [](ma_vfs*, ma_vfs_file handle, ma_file_info* info) {
            info->sizeInBytes = ma_uint64(file_of(handle).size);
            return MA_SUCCESS;
        };
        return table;
    }();
    return &methods;
}

} // namespace cinder::audio

#else

ma_vfs* cinder::audio::unlocked_files() { return nullptr; }

#endif
