package shop.store

typealias Pages = List<shop.web.Page>

sealed class Shelf

class Rack : Shelf()
