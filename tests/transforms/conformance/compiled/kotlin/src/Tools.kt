package shop.tools

inline fun today(): Any = java.sql.Date(0)

inline fun <reified T> isA(value: Any) = value is T
