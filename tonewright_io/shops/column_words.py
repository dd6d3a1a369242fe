"""What exports call their columns, in lower case and without accents.

English, German, French, Spanish, Italian, Portuguese, Dutch, Polish, Swedish, Chinese, Japanese.
"""

import re


def _any(whole: str, parts: str = "") -> re.Pattern[str]:
    """`whole` are words, with _ for a space. `parts` also match inside a compound."""
    words = [rf"\b{word.replace('_', ' ')}\b" for word in whole.split()]
    return re.compile("|".join([*words, *parts.split()]))


DESCRIPTION = re.compile(
    r"(?:(?:product|item|long|full) )?(?:description|desc)(?: html| longue| du produit)?|body html"
    r"|post content|(?:produkt|artikel|lang)?beschreibung|descripcion(?: del producto| larga)?"
    r"|descrizione|descricao|(?:product)?(?:be|om)schrijving|opis|beskrivning"
    r"|(?:商品)?(?:描述|説明)|(?:corps|cuerpo|corpo|text|inhalt) html"
)
PRICE = _any("(?:regular_|retail_|variant_)?price")
LINK = _any("urls? permalink (?:image|img|photo|picture)_(?:src|links?|files?|alt|position)")
STOCK = _any(
    "stocks? inventory on_hand backorders? availability (?:qty|quantity)_available "
    "available_(?:qty|quantity) existencias inventario inventaire magazzino scorte giacenza "
    "estoque disponibilite disponibilidad disponibilita",
    r"bestand\b vorratig \blager voorraad magazyn verfugbar 库存 在庫",
)
CHANGED = _any(
    "created updated modified added edited imported exported timestamp cree modifie creado "
    "actualizado creation modification",
    "erstellt geandert aktualisiert 更新 创建",
)
# In an export, whatever their values.
INTERNAL = _any(
    r"""handle tags status parent guid uuid keywords meta variant_grams fulfillment weight_unit
    ids? description page_title custom_label ribbon option_type non_editable
    downloads? button_text purchase_note grouped_products product_page currency
    (?:attribute|attribut|atributo|attributo|eigenschap|atrybut)_\d+ ugs tva tags? etiquettes?
    etiquetas? images? imagen(?:es)? immagin[ei] imagens fotos? impuestos? impost[ao]s? tass[ae]
    envio expedition livraison spedizione entrega promo rebaja rebajado offerta promocional
    visibilite visibilidad visibilita visibilidade superior padre genitore ascendente groupes
    agrupados raggruppati ventes ventas vendas descripcion descrizione descricao telechargements?
    descargas? boton bouton pulsante nota_de_compra note_de_commande statut estado stato fournisseur
    proveedor fornitore cout coste costo custo btw""",
    """artikelnummer steuer versand sichtbar schlagw bilder beschreibung angebot ubergeordnet
    gruppiert zusatzverk querverk hinweis.zum.kauf einkauf lieferant beschrijving belasting verzend
    zichtbaar afbeelding actieprijs hoofdproduct podatk widoczno nadrzedny moms synlighet
    税 图片 画像 标签 可见""",
)
# In an export, where their values are numbers, dates or switches.
SETTING = _any(
    """published visible active enabled online position quantity sold gift_card allow allowed
    is_\\w+ on_sale date publie publicado pubblicato quantite cantidad quantita quantidade menge
    anzahl aantal posicion posizione posicao avant destacado primo_piano destaque avis valoraciones
    recensioni avaliacoes vendre vendido venduto actif activo attivo aktiv reservas commandes""",
    """veroffentlicht hervorgehoben ruckstand rezension bewertung einzeln gepubliceerd uitgelicht
    beoordeling verkocht nabestel positie opublikowan publicerad 发布 公開 数量""",
)
SWITCH = re.compile(
    r"yes|no|y|n|true|false|ja|nein|nee|oui|non|si|sim|nao|wahr|falsch|vrai|faux|unlimited|deny"
    r"|continue|shopify|notify|(?:in|out ?of|low|en|rupture de) ?stock|sold out|available|preorder"
    r"|(?:on ?)?backorder|(?:nicht )?(?:auf lager|vorratig|lieferbar)|agotado|disponible"
)
ROW_TYPE = re.compile(
    r"(?:simple|variable|variation|variant|grouped|external|configurable|physical|product)"
    r"(?:, (?:downloadable|virtual))*"
)
CATEGORY = _any("", "categor kategor 分类 カテゴリ")
OPTION = "option|opcion|opzione|optie|attribut|atribut|eigenscha|atrybut|属性"
OPTION_NAME = _any("name nom nombre nome naam nazwa namn", "名")
OPTION_VALUE = _any(
    "values? werte? valeurs? valor(?:es)? valor[ei] description waarden? wartosci varden?", "值 値"
)
