// Plumbing: marks each line of std::cout, std::cerr and std::clog with the table being decided, so that the arena
// can sort the log into games. What printf prints is only in the whole log.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>

class MarkedOutput : public std::streambuf {
 public:
  // The one object, which is never destroyed: the streams use it until the process ends.
  static MarkedOutput& get() {
    static MarkedOutput& output = *new MarkedOutput;
    return output;
  }

  // Table 0 stands for none.
  void deciding(unsigned table, unsigned hand, int move) {
    const std::lock_guard<std::mutex> lock(mutex_);
    table_ = table, hand_ = hand, move_ = move;
  }

 private:
  MarkedOutput() {
    const char* wanted = std::getenv("ARENA_MARK_OUTPUT");
    if (!wanted || std::string(wanted) != "1") return;
    for (std::ostream* stream : {&std::cout, &std::cerr, &std::clog}) stream->rdbuf(this);
  }

  std::streamsize xsputn(const char* text, std::streamsize size) override {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::string marked;
    for (std::streamsize at = 0; at < size; ++at) {
      if (!line_is_open_ && table_) {
        marked += '\x1e' + std::to_string(table_) + ' ' + std::to_string(hand_) + ' ' + std::to_string(move_) + '\x1e';
      }
      marked += text[at];
      line_is_open_ = text[at] != '\n';
    }
    std::fwrite(marked.data(), 1, marked.size(), stderr);
    return size;
  }

  int_type overflow(int_type character) override {
    const char one = traits_type::to_char_type(character);
    if (character != traits_type::eof()) xsputn(&one, 1);
    return traits_type::not_eof(character);
  }

  std::mutex mutex_;
  unsigned table_ = 0, hand_ = 0;
  int move_ = 0;
  bool line_is_open_ = false;
};
