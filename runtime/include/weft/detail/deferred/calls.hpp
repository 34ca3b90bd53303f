// Passes deferred numbers into and out of a function, whose signature stays as it is. A caller that
// knows its callee leaves them beside the call, and the callee takes them as its first act. weftc
// proves that no other such function starts in between. For any other caller, nothing is there.
#ifndef WEFT_DETAIL_DEFERRED_CALLS_HPP
#define WEFT_DETAIL_DEFERRED_CALLS_HPP

#include <weft/detail/deferred/number.hpp>

#include <utility>

namespace weft::detail {

/// One pending argument. It lasts to the end of the call's full expression.
struct Offer {
  static inline thread_local const Offer *latest = nullptr;

  Offer() = default;
  Offer(const Offer &) = delete;
  Offer &operator=(const Offer &) = delete;
  ~Offer() { latest = nullptr; }

  const Offer *earlier = nullptr;
  int position = 0;
  gpu::PendingNumber number;
};

/// Room for the result of the call that is about to start.
struct ResultRequest {
  static inline thread_local ResultRequest *current = nullptr;

  ResultRequest() { current = this; }
  ResultRequest(const ResultRequest &) = delete;
  ResultRequest &operator=(const ResultRequest &) = delete;
  ~ResultRequest() { current = nullptr; }

  gpu::PendingNumber number;
};

/// The plain argument that stands for `number`.
template <class T> T offer(int position, const Deferred<T> &number, Offer &&own = Offer()) {
  if (number.is_known() || !gpu::rounds_to_nearest())
    return number.get();
  own.position = position;
  own.number = number.pending();
  own.earlier = std::exchange(Offer::latest, &own);
  return 0;
}

/// Makes the call, and gives its result.
template <class Call> auto result_of(Call call) {
  ResultRequest request;
  auto plain = call();
  using Result = Deferred<decltype(plain)>;
  return request.number.empty() ? Result(plain) : Result(request.number);
}

class Callee {
public:
  Callee()
      : offers_(std::exchange(Offer::latest, nullptr)),
        request_(std::exchange(ResultRequest::current, nullptr)) {}

  template <class T> [[nodiscard]] Deferred<T> argument(int position, T plain) const {
    for (const Offer *each = offers_; each != nullptr; each = each->earlier) {
      if (each->position == position)
        return Deferred<T>(each->number);
    }
    return plain;
  }

  /// The plain value to return for `number`.
  template <class T> [[nodiscard]] T give(const Deferred<T> &number) const {
    if (request_ == nullptr || number.is_known() || !gpu::rounds_to_nearest())
      return number.get();
    request_->number = number.pending();
    return 0;
  }

private:
  const Offer *offers_;
  ResultRequest *request_;
};

} // namespace weft::detail

#endif
