openapi: 3.1.0
info:
  title: Shop
  version: 1.0
servers:
  - url: /api/{version}
    variables:
      version: { default: v2 }
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List the café’s orders
      tags: [orders]
      parameters:
        - name: status
          in: query
          schema: { type: string, enum: [open, paid] }
      responses:
        200:
          description: The orders.
          content:
            application/json:
              schema:
                type: array
                items: { $ref: "#/components/schemas/Order" }
  /orders/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: &id { type: integer, format: int64, maximum: 9223372036854775807 }
    patch:
      operationId: orders.update
      summary: Change an order
      description: |
        Changes only the fields
        that are given.
      tags: [orders]
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Order" }
      responses:
        204: { description: Changed. }
components:
  schemas:
    Order:
      type: object
      properties:
        id: { <<: *id, readOnly: true }
        note: { type: [string, "null"] }
        status: { type: string, enum: [open, paid], default: open }
