package shop.web

class Page {
    inline fun framed(body: () -> Int) = body() + 1

    @JvmInline value class Number(val value: Int)
}

@JvmInline value class Id(val value: Int)

annotation class Shown

typealias Title = String

inline fun twice(x: Int) = x * 2

inline val width get() = "wide".length

inline fun task(crossinline body: () -> Unit) = object : Runnable {
    override fun run() = body()
}
