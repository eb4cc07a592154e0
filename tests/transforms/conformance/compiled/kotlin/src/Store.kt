package shop.store

import shop.tools.*
import shop.web.*

class Calls {
    fun first() = 1

    fun double() = twice(2)
}

class Reads {
    fun size() = width
}

class Takes {
    fun find(id: Id) = 1
}

class Holds(private val number: Page.Number)

class Aliases {
    fun name(): Title = ""
}

class Reifies {
    fun test(value: Any) = isA<Page>(value)
}

class Defers {
    fun later() = task { println() }
}

class Marks {
    @property:Shown val count = 0
}

class Dates {
    fun all() = listOf(1).map {
        today()
    }
}

class Innocent {
    fun `Lshop`(text: String, items: List<Int>) = "Lshop/web/Id;" + text + items.map { it + 1 }
}

class Nests {
    fun sum() = listOf(1).sumOf {
        twice(it)
    }
}
