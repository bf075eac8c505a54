// Whole files, written so that none is ever half there, and none is lost.
#pragma once

#include <filesystem>
#include <string>

namespace warpcheck {

/// Replaces the file in one step, making its folder if need be. Throws InputError.
void write_atomically(const std::filesystem::path& file, const std::string& text);

/// Saves as FOLDER/STEM-N.json, under the first N that is free or holds this very text already.
/// Returns the path, and whether it is new.
std::pair<std::filesystem::path, bool> save_numbered(const std::filesystem::path& folder,
                                                     const std::string& stem,
                                                     const std::string& text);

/// Letters that no other thread, process or machine is using in a file's name.
std::string unique_word();

/// Throws InputError.
std::string text_of(const std::filesystem::path& file);

/// False too for a file that cannot be read, so that another user's file never stops a save.
bool file_holds(const std::filesystem::path& file, const std::string& text);

/// The name with all but letters, digits, '_' and '-' replaced, and so never a path.
std::string file_stem(const std::string& name);

}  // namespace warpcheck
