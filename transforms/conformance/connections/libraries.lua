-- The libraries by which code calls out of its process, by the kind of connection that they make. The native check
-- and the generated tests both read this table. A name that starts with `javax` stands for its `jakarta` twin too.
-- `java.net.URL` is a matter for urls.lua.
--
--   calls    a package, a class, or `class#method`. A call on it or on a subtype counts, but of a constructor only if
--            `class#<init>` is listed. So does its annotation, but for a database, where that only maps an entity
--   proxies  annotations that make an interface remote. A call on such an interface counts
--   imports  C headers and Lua modules

---@type table<conformance.Means, { calls: string, proxies: string?, imports: string? }>
return {
  http = {
    calls = [[
      java.net.HttpURLConnection javax.net.ssl.HttpsURLConnection java.net.http.HttpClient java.net.http.WebSocket
      javax.ws.rs.client javax.websocket.ContainerProvider javax.websocket.WebSocketContainer
      org.eclipse.microprofile.rest.client
      org.springframework.web.client org.springframework.web.reactive.function.client
      org.springframework.web.service.invoker org.springframework.web.socket.client
      org.springframework.web.reactive.socket.client org.springframework.graphql.client
      org.springframework.http.client
      feign.Feign feign.AsyncFeign feign.Client retrofit.RestAdapter retrofit2.Retrofit retrofit2.Call
      okhttp3.OkHttpClient okhttp3.Call okhttp3.WebSocket com.squareup.okhttp.OkHttpClient com.squareup.okhttp.Call
      org.apache.http.client.HttpClient org.apache.http.client.fluent org.apache.http.impl.client
      org.apache.http.nio.client org.apache.http.impl.nio.client
      org.apache.hc.client5.http.classic.HttpClient org.apache.hc.client5.http.async org.apache.hc.client5.http.fluent
      org.apache.hc.client5.http.impl org.apache.commons.httpclient.HttpClient org.apache.cxf.jaxrs.client
      org.eclipse.jetty.client org.eclipse.jetty.websocket.client org.glassfish.jersey.client com.sun.jersey.api.client
      org.jboss.resteasy.client org.asynchttpclient com.ning.http.client com.google.api.client.http
      kong.unirest com.mashape.unirest org.jsoup.Jsoup#connect org.jsoup.Connection org.java_websocket.client
      io.ktor.client com.github.kittinunf.fuel org.http4k.client com.android.volley
      com.apollographql.apollo.ApolloClient com.apollographql.apollo3.ApolloClient
      io.vertx.core.http.HttpClient io.vertx.ext.web.client io.vertx.mutiny.ext.web.client io.micronaut.http.client
      io.helidon.webclient reactor.netty.http.client com.linecorp.armeria.client play.libs.ws play.api.libs.ws
      akka.http.javadsl.Http#singleRequest akka.http.scaladsl.HttpExt#singleRequest
      org.apache.pekko.http.javadsl.Http#singleRequest org.apache.pekko.http.scaladsl.HttpExt#singleRequest
      sttp.client3 sttp.client4 org.http4s.client com.google.gwt.http.client org.apache.camel.ProducerTemplate
    ]],
    proxies = [[
      org.springframework.cloud.openfeign.FeignClient org.springframework.cloud.netflix.feign.FeignClient
      feign.RequestLine retrofit.http.* retrofit2.http.* org.springframework.web.service.annotation.*
      org.springframework.web.bind.annotation.*Mapping javax.ws.rs.Path
      org.eclipse.microprofile.rest.client.inject.RegisterRestClient io.micronaut.http.client.annotation.Client
    ]],
    imports = [[
      curl/curl.h curl/easy.h libsoup/soup.h winhttp.h wininet.h httplib.h cpr/cpr.h boost/beast.hpp
      boost/beast/http.hpp QNetworkAccessManager QtNetwork/QNetworkAccessManager
      socket.http ssl.https http.request resty.http cURL lcurl
    ]],
  },
  socket = {
    calls = [[
      java.net.Socket java.net.Socket#<init> java.net.DatagramSocket java.net.MulticastSocket
      java.nio.channels.SocketChannel java.nio.channels.AsynchronousSocketChannel java.nio.channels.DatagramChannel
      javax.net.SocketFactory javax.net.ssl.SSLSocket javax.net.ssl.SSLSocketFactory
      io.netty.bootstrap.Bootstrap reactor.netty.tcp.TcpClient io.vertx.core.net.NetClient io.ktor.network.sockets
      org.apache.mina.core.service.IoConnector org.apache.mina.transport.socket.nio.NioSocketConnector
      org.apache.commons.net org.zeromq
    ]],
    imports = [[
      sys/socket.h netdb.h arpa/inet.h netinet/in.h winsock.h winsock2.h asio.hpp boost/asio.hpp boost/asio/ip/tcp.hpp
      uv.h zmq.h zmq.hpp gio/gio.h QTcpSocket QtNetwork/QTcpSocket socket luv
    ]],
  },
  rpc = {
    calls = [[
      java.rmi.Remote java.rmi.Naming#lookup java.rmi.registry.Registry java.rmi.registry.LocateRegistry#getRegistry
      javax.naming.Context#lookup javax.naming.InitialContext#lookup javax.naming.InitialContext#doLookup
      javax.rmi javax.management.remote.JMXConnectorFactory org.omg.CORBA.ORB org.springframework.remoting
      io.grpc.Channel io.grpc.ManagedChannel io.grpc.ManagedChannelBuilder io.grpc.Grpc#newChannelBuilder
      io.grpc.netty.NettyChannelBuilder io.grpc.okhttp.OkHttpChannelBuilder io.grpc.stub.AbstractStub
      io.grpc.stub.AbstractBlockingStub io.grpc.stub.AbstractAsyncStub io.grpc.stub.AbstractFutureStub
      io.grpc.stub.ClientCalls io.grpc.kotlin.AbstractCoroutineStub io.quarkus.grpc.GrpcClient
      io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder
      net.devh.boot.grpc.client.inject.GrpcClient org.apache.thrift.TServiceClient org.apache.thrift.transport.TSocket
      org.apache.dubbo.config.ReferenceConfig org.apache.dubbo.config.annotation.DubboReference
      org.apache.xmlrpc.client com.caucho.hessian.client io.rsocket.core.RSocketConnector
      org.springframework.messaging.rsocket.RSocketRequester
    ]],
    proxies = "javax.ejb.Remote",
    imports = "grpc/grpc.h grpcpp/grpcpp.h rpc/rpc.h dbus/dbus.h systemd/sd-bus.h",
  },
  soap = {
    calls = [[
      javax.xml.ws.Service javax.xml.ws.Dispatch javax.xml.ws.WebServiceRef javax.xml.soap.SOAPConnection
      javax.xml.rpc.Call javax.xml.rpc.Service org.springframework.ws.client org.springframework.remoting.jaxws
      org.apache.cxf.jaxws.JaxWsProxyFactoryBean org.apache.cxf.frontend.ClientProxyFactoryBean
      org.apache.cxf.endpoint.Client org.apache.axis.client org.apache.axis2.client org.ksoap2.transport
    ]],
    proxies = "javax.jws.WebService",
    imports = "stdsoap2.h",
  },
  messaging = {
    calls = [[
      javax.jms org.springframework.jms org.springframework.amqp org.springframework.kafka org.springframework.pulsar
      org.springframework.messaging org.springframework.integration org.springframework.cloud.stream
      org.apache.kafka.clients org.apache.kafka.streams org.apache.pulsar.client org.apache.rocketmq.client
      org.apache.camel.ProducerTemplate com.rabbitmq.client io.nats.client org.eclipse.paho com.hivemq.client
      org.eclipse.microprofile.reactive.messaging io.vertx.core.eventbus com.google.cloud.pubsub com.azure.messaging
      software.amazon.awssdk.services.sqs software.amazon.awssdk.services.sns
      com.amazonaws.services.sqs com.amazonaws.services.sns io.awspring.cloud.sqs
    ]],
    proxies = "org.springframework.integration.annotation.MessagingGateway io.micronaut..KafkaClient",
    imports = "mqueue.h mosquitto.h MQTTClient.h amqp.h rabbitmq-c/amqp.h librdkafka/rdkafka.h",
  },
  database = {
    calls = [[
      java.sql.DriverManager java.sql.Connection java.sql.Statement java.sql.PreparedStatement
      java.sql.CallableStatement javax.sql.DataSource javax.persistence.EntityManager javax.persistence.Query
      javax.persistence.TypedQuery javax.jdo.PersistenceManager io.r2dbc.spi
      org.springframework.jdbc.core org.springframework.r2dbc.core org.springframework.data.repository
      org.springframework.data.jpa.repository org.springframework.data.mongodb.repository
      org.springframework.data.mongodb.core.MongoOperations org.springframework.data.mongodb.core.MongoTemplate
      org.springframework.data.mongodb.core.ReactiveMongoTemplate org.springframework.data.neo4j.repository
      org.springframework.data.cassandra.repository org.springframework.data.elasticsearch.repository
      org.mybatis.spring.SqlSessionTemplate com.baomidou.mybatisplus.core.mapper.BaseMapper
      com.querydsl.jpa.impl.JPAQueryFactory
      org.springframework.data.redis.core org.springframework.data.r2dbc org.springframework.data.cassandra.core
      org.springframework.data.elasticsearch.core org.hibernate.Session org.hibernate.SessionFactory
      org.hibernate.StatelessSession org.jooq.DSLContext org.jdbi.v3.core org.apache.ibatis.session
      org.jetbrains.exposed io.quarkus.hibernate.orm.panache io.micronaut.data.repository io.vertx.sqlclient
      com.mongodb.client com.mongodb.MongoClient com.mongodb.reactivestreams redis.clients.jedis io.lettuce.core
      org.redisson com.datastax.oss.driver com.datastax.driver org.neo4j.driver org.elasticsearch.client
      co.elastic.clients software.amazon.awssdk.services.dynamodb software.amazon.awssdk.enhanced.dynamodb
      com.amazonaws.services.dynamodbv2 android.database.sqlite
    ]],
    proxies = "org.apache.ibatis.annotations.* androidx.room.Dao jakarta.data.repository.Repository",
    imports = [[
      sqlite3.h libpq-fe.h pqxx/pqxx mysql.h mysql/mysql.h sql.h hiredis/hiredis.h mongoc/mongoc.h QSqlDatabase
      QtSql/QSqlDatabase postgresql/libpq-fe.h
      lsqlite3 luasql.postgres luasql.mysql luasql.sqlite3 pgmoon resty.mysql resty.redis
    ]],
  },
}
