# Other wordings that state a value in the E2E and PersonageNLG sets.
"familyFriendly: yes":
  [kid friendly, kids friendly, child friendly, children friendly, family oriented, family orientated,
   for families, for children, for kids, welcomes children, welcomes families, whole family]
"familyFriendly: no":
  [not kid friendly, not kids friendly, not child friendly, not children friendly, isn't kid friendly,
   adult, adults, not for children, not for families, no children, no kids]
city centre: [city center, centre of the city, center of the city, centre of town, town centre]
riverside: [river]
coffee shop: [coffee house]
"priceRange: cheap": [cheaply, low price, low priced, low prices, inexpensive, low cost]
"priceRange: moderate": [moderately, average price, average priced, mid priced, mid range]
"priceRange: high": [expensive, highly priced, pricey]
"priceRange: less than £20": [under £20, below £20, less than 20, under 20]
"priceRange: more than £30": [over £30, above £30, more than 30, over 30]
"priceRange: £20-25": [20-25, £20-£25, £20 to £25, £20 and £25, 20 to 25]
"customer rating: high": [highly rated, rated highly]
"customer rating: low": [poorly rated, poor]
5 out of 5: [5 star, 5 stars, five star, five stars, five out of five]
3 out of 5: [3 star, 3 stars, three star, three stars, three out of five]
1 out of 5: [1 star, one star, one out of five]
