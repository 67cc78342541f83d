#pragma once

#include <miniaudio.h>

namespace cinder::audio {

// How a stream reads its file. Windows lets nobody replace a file that is open, so there a sound could not be
// exported again while it played. Elsewhere this is null, which is miniaudio's own way.
ma_vfs* unlocked_files();

} // namespace cinder::audio
