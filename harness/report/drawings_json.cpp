// Each list is one string of words, where a JSON array would take a line for each element.
#include "report/drawings_json.hpp"

#include <iterator>
#include <sstream>

#include "formats/input_error.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

template <class Word>
std::string joined(const std::vector<Word>& words) {
  return join(words, " ");
}

template <class Word>
std::vector<Word> split(const Json& json) {
  std::istringstream words(json.get<std::string>());
  return {std::istream_iterator<Word>(words), {}};
}

Json json_of(const std::vector<Picture::Vector>& vectors) {
  Json json = Json::array();
  for (const auto& [name, entries, wrong] : vectors) {
    json.push_back({{"name", name}, {"entries", joined(entries)}, {"wrong", joined(wrong)}});
  }
  return json;
}

void require_fit(bool fits) {
  if (!fits) throw InputError("the parts of a picture do not fit each other");
}

std::vector<Picture::Vector> read_vectors(const Json& json, std::size_t length) {
  std::vector<Picture::Vector> vectors;
  for (const Json& each : json) {
    vectors.push_back({each.at("name"), split<std::string>(each.at("entries")),
                       split<int64_t>(each.at("wrong"))});
    require_fit(vectors.back().entries.size() == length);
  }
  return vectors;
}

}  // namespace

Json json_of(const PassMaps& maps) {
  std::vector<int64_t> shapes;
  std::vector<int64_t> sizes;
  for (const auto& [shape, tally] : maps.shapes) {
    shapes.insert(shapes.end(), {shape.first, shape.second, tally.passed, tally.failed});
  }
  for (const auto& [size, tally] : maps.sizes)
    sizes.insert(sizes.end(), {size, tally.passed, tally.failed});
  return {{"shapes", joined(shapes)}, {"size_name", maps.size_name}, {"sizes", joined(sizes)}};
}

PassMaps read_maps(const Json& json) {
  PassMaps maps{.size_name = json.at("size_name")};
  const auto shapes = split<int64_t>(json.at("shapes"));
  const auto sizes = split<int64_t>(json.at("sizes"));
  for (std::size_t i = 0; i < shapes.size(); i += 4) {
    maps.shapes[{shapes[i], shapes.at(i + 1)}] = {shapes.at(i + 2), shapes.at(i + 3)};
  }
  for (std::size_t i = 0; i < sizes.size(); i += 3)
    maps.sizes[sizes[i]] = {sizes.at(i + 1), sizes.at(i + 2)};
  return maps;
}

Json json_of(const Picture& picture) {
  Json entries = Json::array();
  for (const auto& row : picture.entries) entries.push_back(joined(row));
  return {{"height", picture.height},
          {"width", picture.width},
          {"n_var", picture.n_var},
          {"n_eqn", picture.n_eqn},
          {"rows", joined(picture.rows)},
          {"columns", joined(picture.columns)},
          {"entries", entries},
          {"above", json_of(picture.above)},
          {"beside", json_of(picture.beside)}};
}

Picture read_picture(const Json& json) {
  Picture picture{json.at("height"),
                  json.at("width"),
                  json.at("n_var"),
                  json.at("n_eqn"),
                  split<int64_t>(json.at("rows")),
                  split<int64_t>(json.at("columns"))};
  for (const Json& row : json.at("entries")) {
    picture.entries.push_back(split<std::string>(row));
    require_fit(picture.entries.back().size() == picture.columns.size());
  }
  require_fit(picture.entries.size() == picture.rows.size() && picture.n_var > 0 &&
              picture.n_eqn > 0);
  picture.above = read_vectors(json.at("above"), picture.columns.size());
  picture.beside = read_vectors(json.at("beside"), picture.rows.size());
  return picture;
}

}  // namespace warpcheck
