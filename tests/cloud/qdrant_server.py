"""Qdrant's own Python client in local mode, behind the gRPC calls that duocthu makes.

It stands in where the real server can't be installed. Like Qdrant Cloud, it refuses a filter on a field with no index.

    python qdrant_server.py PORT [API_KEY]
"""

from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from qdrant_client import QdrantClient
from qdrant_client import grpc as api
from qdrant_client.conversions.conversion import GrpcToRest, RestToGrpc


class Server:
    def __init__(self, key: str | None) -> None:
        self.key = key
        self.client = QdrantClient(":memory:")
        self.indexed: set[tuple[str, str]] = set()
        # Local mode is too slow to keep up with 50 conversations, so a repeated search is answered from here.
        self.searched: dict[bytes, Any] = {}

    def __getattr__(self, method: str) -> Any:
        """The stubs ask for every method of a service. Those not written below are unimplemented."""

        def handle(request: Any, context: Any) -> Any:
            if self.key and dict(context.invocation_metadata()).get("api-key") != self.key:
                context.abort(grpc.StatusCode.UNAUTHENTICATED, "Invalid API key")
            if not hasattr(Server, f"on_{method}"):
                context.abort(grpc.StatusCode.UNIMPLEMENTED, method)
            if method != "Query":
                self.searched.clear()
            try:
                return getattr(self, f"on_{method}")(request)
            except ValueError as error:
                code = grpc.StatusCode.NOT_FOUND if "not found" in str(error) else grpc.StatusCode.INVALID_ARGUMENT
                context.abort(code, str(error))

        return handle

    def on_CollectionExists(self, request: Any) -> Any:
        exists = self.client.collection_exists(request.collection_name)
        return api.CollectionExistsResponse(result=api.CollectionExists(exists=exists))

    def on_Create(self, request: Any) -> Any:
        self.client.create_collection(request.collection_name, GrpcToRest.convert_vectors_config(request.vectors_config))
        return api.CollectionOperationResponse(result=True)

    def on_Delete(self, request: Any) -> Any:
        return api.CollectionOperationResponse(result=self.client.delete_collection(request.collection_name))

    def on_ListAliases(self, _: Any) -> Any:
        aliases = self.client.get_aliases().aliases
        return api.ListAliasesResponse(aliases=[RestToGrpc.convert_alias_description(alias) for alias in aliases])

    def on_UpdateAliases(self, request: Any) -> Any:
        self.client.update_collection_aliases([GrpcToRest.convert_alias_operations(step) for step in request.actions])
        return api.CollectionOperationResponse(result=True)

    def on_CreateFieldIndex(self, request: Any) -> Any:
        self.indexed.add((request.collection_name, request.field_name))
        return api.PointsOperationResponse()

    def on_Upsert(self, request: Any) -> Any:
        self.client.upsert(request.collection_name, [GrpcToRest.convert_point_struct(point) for point in request.points])
        return api.PointsOperationResponse()

    def on_Get(self, request: Any) -> Any:
        found = self.client.retrieve(request.collection_name, [GrpcToRest.convert_point_id(id) for id in request.ids])
        return api.GetResponse(result=[RestToGrpc.convert_record(point) for point in found])

    def on_Scroll(self, request: Any) -> Any:
        found, _ = self.client.scroll(request.collection_name, limit=request.limit, with_payload=request.with_payload.enable)
        return api.ScrollResponse(result=[RestToGrpc.convert_record(point) for point in found])

    def on_Query(self, request: Any) -> Any:
        if (key := request.SerializeToString()) not in self.searched:
            self.searched[key] = self.search(request)
        return self.searched[key]

    def search(self, request: Any) -> Any:
        aliases = {alias.alias_name: alias.collection_name for alias in self.client.get_aliases().aliases}
        name = aliases.get(request.collection_name, request.collection_name)
        for condition in request.filter.must if self.client.collection_exists(name) else []:
            if (name, condition.field.key) not in self.indexed:
                raise ValueError(f"Index required for {condition.field.key}")
        found = self.client.query_points(
            name,
            GrpcToRest.convert_query(request.query),
            query_filter=GrpcToRest.convert_filter(request.filter),
            limit=request.limit,
            with_payload=request.with_payload.enable,
        )
        return api.QueryResponse(result=[RestToGrpc.convert_scored_point(point) for point in found.points])


def main(port: str, key: str | None = None) -> None:
    # One worker, since local mode is not made for threads.
    server, handlers = grpc.server(ThreadPoolExecutor(1)), Server(key)
    api.add_CollectionsServicer_to_server(handlers, server)
    api.add_PointsServicer_to_server(handlers, server)
    server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main(*sys.argv[1:])
