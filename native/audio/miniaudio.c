// Compiles miniaudio. It decodes Ogg Vorbis only if it sees stb_vorbis's header first.
#define STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.c>

#define MINIAUDIO_IMPLEMENTATION
#include <miniaudio.h>

#undef STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.c>

// A decoder puts Vorbis's channels in WAV's order by their names, and loses those that WAV's usual layout
// lacks: the back pair of quad and of 5.1. So they are given the names that lie in their places.
static ma_result vorbis_format(ma_data_source* source, ma_format* format, ma_uint32* channels,
                               ma_uint32* rate, ma_channel* map, size_t map_size) {
    const ma_result result = ma_stbvorbis_get_data_format(source, format, channels, rate, map, map_size);
    const ma_uint32 count = ((ma_stbvorbis*)source)->channels;
    if (map && map_size >= count && count == 4)
        ma_channel_map_init_standard(ma_standard_channel_map_default, map, map_size, count);
    if (map && map_size >= count && count == 6) {
        map[3] = MA_CHANNEL_SIDE_LEFT;
        map[4] = MA_CHANNEL_SIDE_RIGHT;
    }
    return result;
}

void cinder_keep_vorbis_channels(void) { g_ma_stbvorbis_ds_vtable.onGetDataFormat = vorbis_format; }
