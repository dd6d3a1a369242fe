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
TITLE = re.compile(
    r"(?:(?:product|item|listing) ?)?(?:title|name)|product|titel|titre|titulo|titolo|nom|nombre"
    r"|nome|naam|nazwa|namn|(?:produkt|artikel)(?:name|bezeichnung)|bezeichnung|(?:商品)?名称?|标题"
)
SHORT_DESCRIPTION = re.compile(
    r"(?:product )?short desc(?:ription)?|(?:post )?excerpt|kurzbeschreibung|description courte"
    r"|descripcion corta|breve descrizione|descricao curta|korte (?:be|om)schrijving|krotki opis"
    r"|kort beskrivning|简短描述|簡単な説明"
)
SEO_TITLE = re.compile(r"(?:seo|meta|page) ?title|title tag")
SEO_DESCRIPTION = re.compile(r"(?:seo|meta|seo meta) ?desc(?:ription)?|description tag")
KEYWORDS = re.compile(
    r"(?:(?:seo|meta|search|focus|target) )?key ?(?:words?|phrases?)|search terms"
)
_STAFF = (
    "(?:internal|private|staff|admin|buy(?:ers?|er_s|ing)|team|office|warehouse|purchasing|our)"
)
_NOTES = r"(?:notes?|comments?|remarks?|memos?)"
PRIVATE = _any(
    rf"""costs? costing cogs margins? markup mark_up profits? suppliers? wholesale\w* landed
    (?:buy|buying|purchase|trade|dealer|net|vendor|factory|floor|transfer)_prices? price_paid
    {_STAFF}_(?:\w+_)?{_NOTES} {_NOTES}_(?:for_|to_)?{_STAFF} factory_(?:contact|code|name)
    (?:internal|private|staff|admin)_(?:info\w*|codes?|ref\w*|names?|use|only|status|rating)
    ^(?:gm|trade|map|paid|we_pay|factory|distributor|po(?:_number|_no)?)$ purchased_from return_rate
    ^sales_\w+ account_manager last_ordered contact_(?:email|phone|name) min(?:imum)?_price
    ^(?:internal|private|comments?|remarks?|memos?|todo|to_do|gp|ek|buyer|bin|warehouse(?:_bin)?)$
    confidential do_not_publish reorder\w* moq commission sourced_from bought_from lead_time
    (?:bin|shelf|stock|warehouse)_(?:location|number) units_sold sales_(?:rank|volume|ytd)
    vendor_(?:code|sku|contact|email|phone) cout coste costo custo marge margen margine margem
    fournisseurs? proveedor(?:es)? fornitor[ei] fornecedor(?:es)? prix_d_achat precio_de_compra
    ek_preis intern (?:notes?|notas?)_intern[ae]s? interne_(?:notiz\w*|bemerkung\w*)
    dostawca""",
    "einkauf lieferant inkoop leverancier kostprijs selbstkosten 成本 供应商 进价 利润 原価 仕入",
)
# These only sound private.
PUBLIC = _any(
    "(?:running|energy|operating|low|annual)_costs? costs?_per_(?:use|wash|serving|page|day|wear) "
    "(?:page|print|left|right|ruled|error|safety|seam)_margins? margin_(?:width|of|line|rule)"
)
NOTE = re.compile(r"notes?(?: \d+)?|notiz(?:en)?|bemerkung(?:en)?|notas?|备注|備考")
STAFF_TALK = re.compile(
    r"(?i)\b(?:re-?order\w*|restock\w*|suppliers?|margins?"
    r"|(?:slow|poor)[ -](?:seller|mover)"
    r"|overstock\w*|dead stock|discontinu\w+|complain\w+|return rate|todo|check with|ask \w+"
    r"|(?:do not|don't) (?:publish|mention|list|tell|promote|discount)|internal|clear out|push)\b"
)
# A value with one of these is for the staff, whatever its column is called.
PRIVATE_VALUE = re.compile(
    r"(?i)\w@[\w-]+\.[a-z]{2}"  # an e-mail address, and then phone numbers
    r"|(?<![\w+])\+\d{1,3}(?:[ ()-]{0,2}\d){7}|\(\d{3}\) ?\d{3}-\d{4}\b"
    r"|(?<![\w./-])(?:\d{3}([.-])\d{3}\1\d{4}|0[1-9]\d{1,3} \d{3,4} ?\d{3,4})(?![\w/-])"
    r"|\b(?:(?:slow|poor)[ -](?:sell|mov)(?:er|ing)|dead stock|overstocked|return rate|todo|moq"
    r"|(?:do not|don['’]t) (?:publish|mention|promote|discount|re-?order|restock)|we paid"
    r"|re-?order (?:from|by|at|in|when|\d)|(?:ask|call|chase|check with) (?:the )?supplier"
    r"|customers complain|internal (?:only|notes?)|staff only|(?:cost|buy|wholesale) price"
    r"|% (?:margin|mark-?up)|(?:margin|mark-?up)(?: is| of|:)? \d+ ?%|costs? us\b)"
)
# Under these, a shopper is meant to see such a value: a helpline, or a part number.
FOR_SHOPPERS = _any(
    "warranty warnings? safety allergens? allergy ingredients helpline hotline support "
    "customer_(?:service|care) responsible_person part model mpn isbn oem fits compatib\\w+"
)
CODE = _any(
    r"""barcodes? bar_code gtin ean upc asin guid uuid (?<!face_)(?<!touch_)(?<!caller_)ids?$
    (?:reviews?|ratings?)_count custom_label identifier_exists ^unnamed_\d+$"""
)
TAX_OR_VISIBILITY = _any(
    "tax_(?:class|status|code|rules?) taxable shipping_(?:class|profile|template) "
    "requires?_shipping track_(?:inventory|stock|quantity) ^visibility$ sort_order",
    "steuer sichtbar",
)
# The names of an export's custom fields that are for the shop and not for the shopper.
BOOKKEEPING = re.compile(
    r"\b(?:prices?|msrp|rrp|discount|tax|taxable|inventory|qty|warehouse|seo|sitemap|robots"
    r"|urls?|slug|thumbnail|skus?|mpn|hs code|featured|best ?seller|canonical|noindex"
    r"|recommends?|badges?|related|upsells?|cross ?sells?|sort order|searchable|shipping|erp"
    r"|reviews?|created at|updated at|(?:page|custom) layout|(?:in|of|low) stock"
    r"|(?:short|long) description|recommended products|(?:hide|hidden|exclude) (?:from|in|on))\b"
    # These are bookkeeping only in some places: an image sensor and a high visibility are facts.
    r"|\b(?:images?|pictures?|video|link|template)(?: label| alt\b.*| \d+)?$"
    r"|^(?:is |on )?(?:new|sale|clearance|stock|status|position|rating|visibility|hidden"
    r"|description)$"
    r"|^(?:meta|hide|sync|facebook|google (?:product|shopping|custom)) |\w collection$"
    r"|^(?:amasty|amxnotif|mageworx|mageplaza|mst|aw|sw|mp|am(?! fm)|wesupply|yotpo|weltpixel) "
    r"|^stock (?:status|level|count|quantity|location)"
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
EXPORT_FIELD = _any(
    r"""handle tags status parent keywords meta variant_grams fulfillment
    description page_title custom_label ribbon option_type non_editable
    downloads? button_text purchase_note grouped_products product_page currency
    (?:attribute|attribut|atributo|attributo|eigenschap|atrybut)_\d+ ugs tva tags? etiquettes?
    etiquetas? ^images?$ imagen(?:es)? immagin[ei] imagens fotos? impuestos? impost[ao]s? tass[ae]
    envio expedition livraison spedizione entrega promo rebaja rebajado offerta promocional
    visibilite visibilidad visibilita visibilidade superior padre genitore ascendente groupes
    agrupados raggruppati ventes ventas vendas descripcion descrizione descricao telechargements?
    descargas? boton bouton pulsante nota_de_compra note_de_commande statut estado stato btw""",
    """artikelnummer steuer versand sichtbar schlagw bilder beschreibung angebot ubergeordnet
    gruppiert zusatzverk querverk hinweis.zum.kauf beschrijving belasting verzend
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
VARIANT_KEY = re.compile(
    r"(?:url |product )?(?:handle|slug)(?: id)?|parent(?: (?:sku|id|code|product|product id))?"
    r"|(?:item |product |variant )?group (?:id|code|sku)|master (?:sku|id|code)|(?:product|item) id"
    r"|style (?:id|code|number|no)|id"
)
ROW_KIND = re.compile(r"typ|kind|^item$|parent|row|record")
CATEGORY = _any("", "categor kategor 分类 カテゴリ")
OPTION = (
    "variation|spec|feature|propert|option|opcion|opzione|optie|attribut|atribut|eigenscha"
    "|atrybut|属性"
)
OPTION_NAME = _any("name label title nom nombre nome naam nazwa namn", "名")
OPTION_VALUE = _any(
    "values? werte? valeurs? valor(?:es)? valor[ei] description waarden? wartosci varden?", "值 値"
)
